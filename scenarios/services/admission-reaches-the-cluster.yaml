about: A cluster that a queue manager created suspended starts when the service is admitted.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.suspend: true}
steps:
  - await: {object: rayservice/shop, status.reason: Suspended, podsCreated: 0}
  - edit: {object: rayservice/shop, set: {spec.rayClusterConfig.suspend: false}}
  - await: {object: rayservice/shop, status.reason: Serving}
  - expect: {clustersCreated: 1}
