about: Edits to replica counts and tolerations reach the running cluster.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.workerGroupSpecs[web].replicas: 2
        spec.rayClusterConfig.workerGroupSpecs[web].maxReplicas: 8
        spec.rayClusterConfig.workerGroupSpecs[web].template.spec.tolerations: [{key: spot, operator: Exists}]
  - await:
      object: rayservice/shop/cluster
      spec.workerGroupSpecs[web].maxReplicas: 8
      spec.workerGroupSpecs[web].template.spec.tolerations[0].key: spot
      workersCreated: 2
      within: 10s
  - expect: {clustersCreated: 1, podsDeleted: 0, for: 1m}
