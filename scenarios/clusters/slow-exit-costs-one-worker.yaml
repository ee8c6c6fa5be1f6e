about: Scaling down by one removes one worker, however long it takes to exit.
world: {shutdown: 25s}
manifests:
  - file: ../manifests/cluster.yaml
    set: {"spec.workerGroupSpecs[cpu].replicas": 4}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - lagCache: {kind: pod, by: 5s, for: 1m}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 3}}
  - wait: 2m
  - expect: {pods: {of: raycluster/demo, role: worker}, count: 3, podsDeleted: 1, workersCreated: 4}
