about: A pull that outlasts the unhealthy threshold starts no upgrade, and the status says what it is waiting for.
world: {imagePull: 5m34s, dashboardWarmUp: 8s}
manifests:
  - file: manifests/service.yaml
    set: {spec.deploymentUnhealthySecondThreshold: 300}
steps:
  - wait: 4m
  - expect: {object: rayservice/shop, status.reason: PullingImage, status.message: {contains: "shop:1"}}
  - await: {object: rayservice/shop, status.reason: Serving, within: 15m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - expect: {clustersCreated: 1, for: 2m}
