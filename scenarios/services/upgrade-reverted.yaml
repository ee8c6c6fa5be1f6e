about: Reverting an upgrade drops the pending cluster, and builds no third.
world:
  images: [{name: "shop:2", pull: 5m}]
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {clusters: 2}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:1"}}
  - await: {object: rayservice/shop, status.reason: Serving, clusters: 1, within: 2m}
  - expect: {clustersCreated: 2, configsSent: 1}
