about: A cluster that is applied right after a deletion that orphans adds no pod, although the cache shows some with their old owner.
world: {cacheLag: 400ms}
manifests:
  - &cluster
    file: ../manifests/cluster.yaml
    set:
      # Pods are orphaned in the order of their names, so the head is seen to be free before these workers.
      spec.workerGroupSpecs[0].groupName: later
      spec.workerGroupSpecs[0].replicas: 8
      spec.workerGroupSpecs[0].maxReplicas: 8
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - orphan: raycluster/demo
  - await: {object: raycluster/demo, exists: false}
  - apply: [*cluster]
  - await: {object: raycluster/demo, status.state: ready}
  - expect: {podsCreated: 9, podsDeleted: 0, for: 10s}
