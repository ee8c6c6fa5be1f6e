about: A pull that fails is named in the status, and the same cluster serves once it works.
world:
  images: [{name: shop, pullFails: true}]
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: ImagePullFailed, status.message: {contains: "shop:1"}, within: 1m}
  - wait: 10m
  - heal: {}
  - await: {object: rayservice/shop, status.reason: Serving, within: 15m}
  - expect: {clustersCreated: 1, headsCreated: 1}
