about: An upgrade whose application fails to import shows Ray's error, and the old cluster keeps the traffic.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image: shop:2
        spec.serveConfigV2: "applications: [{name: shop, import_path: 'missing:app'}]"
  - await: {object: rayservice/shop, status.reason: DeployFailed, status.message: {contains: missing}, "status.conditions[Serving].status": "True"}
  - expect: {clusters: 2, lostRequests: 0, configsSent: 2, for: 3m}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"}}
  - await: {clusters: 1, clustersCreated: 2, lostRequests: 0}
