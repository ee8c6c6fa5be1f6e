about: A service whose image is changed while neither operator runs is upgraded.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - leftByKubeRay: {}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - startOperator: {}
  - await: {pods: {of: rayservice/shop, role: head}, "spec.containers[0].image": "shop:2", clustersCreated: 2}
