about: A small cluster gets its pods at once while a large one is being created through a slow API server.
world: {apiLatency: 200ms}
manifests:
  - file: ../manifests/cluster.yaml
    set: {metadata.name: large, "spec.workerGroupSpecs[cpu].replicas": 40, "spec.workerGroupSpecs[cpu].maxReplicas": 40}
steps:
  - await: {workersCreated: {atLeast: 1}}
  - apply: [../manifests/cluster.yaml]
  - await: {pods: {of: raycluster/demo}, count: 3, within: 4s}
