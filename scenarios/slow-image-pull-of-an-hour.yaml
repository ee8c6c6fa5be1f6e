about: Even a pull of an hour leads to one cluster.
world: {imagePull: 1h}
manifests: [manifests/service.yaml]
steps:
  - wait: 55m
  - expect: {object: rayservice/shop, status.reason: PullingImage}
  - await: {object: rayservice/shop, status.reason: Serving, within: 2h}
  - expect: {clustersCreated: 1, headsCreated: 1}
