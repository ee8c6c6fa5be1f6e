about: An upgrade loses no request, sends each cluster its own config, and deletes the old one after the delay.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image: shop:2
        spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"
  - request: {to: rayservice/shop, contains: shop_v2, within: 5m}
  - expect: {clusters: 2, for: 55s}
  - await: {clusters: 1, within: 3m}
  - expect: {configsSent: 2, lostRequests: 0, requests: {atLeast: 1000}}
