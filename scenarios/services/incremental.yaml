about: An incremental upgrade loses no request, and after a restart the old cluster is still sent only its own config.
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image: shop:2
        spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"
  - await: {object: rayservice/shop, status.pendingServiceStatus.trafficRoutedPercent: {atLeast: 25}}
  - restartOperator: {}
  - await: {object: rayservice/shop, status.reason: Serving, clustersDeleted: 1}
  - request: {to: rayservice/shop, contains: shop_v2}
  - expect: {lostRequests: 0, clustersCreated: 2}
