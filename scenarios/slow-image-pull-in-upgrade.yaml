about: While an upgrade's cluster pulls its image, the old one answers every request.
world:
  images: [{name: "shop:2", pull: 5m34s}]
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - wait: 4m
  - expect: {object: rayservice/shop, status.reason: PullingImage, "status.conditions[Serving].status": "True", "status.conditions[UpToDate].status": "False"}
  - await: {clustersDeleted: 1}
  - expect: {object: rayservice/shop, status.reason: Serving, clustersCreated: 2, lostRequests: 0}
