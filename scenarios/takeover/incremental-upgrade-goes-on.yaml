about: An incremental upgrade that KubeRay began goes on from the route's weights, and loses no request.
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.pendingServiceStatus.trafficRoutedPercent: 25}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: rayservice/shop, status.reason: Serving, clustersDeleted: 1}
  - expect: {lostRequests: 0, clustersCreated: 2}
