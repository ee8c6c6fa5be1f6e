about: Reverting in the middle of an incremental upgrade moves the traffic back, and loses no request.
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.pendingServiceStatus.trafficRoutedPercent: 75}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:1"}}
  - await: {object: rayservice/shop, "status.conditions[RollbackInProgress].status": "True", within: 2m}
  - await: {object: rayservice/shop, status.reason: Serving, status.activeServiceStatus.trafficRoutedPercent: 100, clusters: 1}
  - expect: {pods: {of: rayservice/shop, role: head}, "spec.containers[0].image": "shop:1", lostRequests: 0, clustersCreated: 2}
