about: A toleration that somebody else gave a service's cluster outlasts an edit that is applied in place.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit:
      object: rayservice/shop/cluster
      set: {spec.headGroupSpec.template.spec.tolerations: [{key: example.com/quota, operator: Exists}]}
  - edit:
      object: rayservice/shop
      set: {spec.rayClusterConfig.headGroupSpec.template.spec.tolerations: [{key: spot, operator: Exists}]}
  - await:
      object: rayservice/shop/cluster
      spec.headGroupSpec.template.spec.tolerations[0].key: example.com/quota
      spec.headGroupSpec.template.spec.tolerations[1].key: spot
      clustersCreated: 1
