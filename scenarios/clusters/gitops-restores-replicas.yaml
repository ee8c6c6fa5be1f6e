about: When a sync lowers the replicas that the autoscaler raised, no busy worker is killed, and the status shows both numbers.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.enableInTreeAutoscaling: true}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - autoscale: {of: raycluster/demo, to: 5}
  - await: {pods: {of: raycluster/demo, role: worker}, ready: 5}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 2}}
  - await: {object: raycluster/demo, "status.workerGroups[cpu].desired": 2, "status.workerGroups[cpu].ready": 5, "status.workerGroups[cpu].reason": SurplusWorkers}
  - expect: {podsDeleted: 0, for: 2m}
