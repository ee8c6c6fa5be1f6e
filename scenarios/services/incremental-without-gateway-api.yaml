about: Where Gateway API is not installed, the service says that it needs it, and starts no upgrade.
world: {gatewayAPI: absent}
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: GatewayAPIMissing, "status.conditions[Serving].status": "True"}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - expect: {object: rayservice/shop, status.reason: GatewayAPIMissing, clustersCreated: 1, for: 2m}
