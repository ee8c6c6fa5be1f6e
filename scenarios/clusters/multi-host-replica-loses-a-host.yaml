about: When one host of a replica is lost, that replica is replaced whole, and the other is left.
manifests:
  - file: ../manifests/cluster.yaml
    set: {"spec.workerGroupSpecs[cpu].numOfHosts": 2}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - deletePod: {of: raycluster/demo, role: worker}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 4, ready: 4, workersCreated: 6, podsDeleted: 1}
