about: A multi-host replica that the quota admits in part is not rebuilt again and again, and the quota is named.
world: {quota: 3}
manifests:
  - file: ../manifests/cluster.yaml
    set: {"spec.workerGroupSpecs[cpu].replicas": 1, "spec.workerGroupSpecs[cpu].numOfHosts": 4}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": QuotaExceeded, "status.conditions[ReplicaFailure].reason": FailedCreateWorkerPod}
  - expect: {workersCreated: 2, podsDeleted: 0, for: 10m}
  - heal: {}
  - await: {pods: {of: raycluster/demo, role: worker}, ready: 4, workersCreated: 4, within: 3m}
