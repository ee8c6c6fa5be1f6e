about: Workers that the cache does not show yet count towards the total.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - lagCache: {kind: pod, for: 3m}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 5}}
  - wait: 2m
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 6}}
  - await: {pods: {of: raycluster/demo, role: worker}, ready: 6}
  - expect: {workersCreated: 6, podsDeleted: 0, for: 3m}
