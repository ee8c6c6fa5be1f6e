about: A name for the head Service, which both clusters of an upgrade would need, is refused from the start.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.headGroupSpec.headService: {metadata: {name: mine}}}
steps:
  - await: {object: rayservice/shop, "status.conditions[Ready].reason": ValidationFailed, status.message: {contains: headService}, clustersCreated: 0}
