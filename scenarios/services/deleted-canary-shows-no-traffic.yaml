about: A pending cluster that is deleted with part of the traffic is reported with none once the route has dropped it.
manifests:
  # Erasing its keys keeps the cluster, and so its name in the status, for a while.
  - file: ../manifests/incremental-service.yaml
    set: {spec.rayClusterConfig.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: rayservice/shop, status.serviceStatus: Running}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "ray:2"}}
  - await: {object: rayservice/shop, status.pendingServiceStatus.trafficRoutedPercent: {atLeast: 1}}
  - delete: rayservice/shop/pending
  - wait: 3s
  - expect: {object: rayservice/shop, status.activeServiceStatus.trafficRoutedPercent: 100}
  - expect: {object: rayservice/shop, status.pendingServiceStatus.trafficRoutedPercent: 0}
