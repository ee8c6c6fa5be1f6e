about: RollingUpdate replaces the workers one at a time, and leaves the head.
manifests:
  - file: manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: RollingUpdate, "spec.workerGroupSpecs[cpu].replicas": 3}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.54.0-py311"}}
  - expect: {pods: {of: raycluster/demo, role: worker}, ready: {atLeast: 2}, count: {atMost: 3}, for: 2m}
  - await: {pods: {of: raycluster/demo, role: worker}, ready: 3, "spec.containers[0].image": {contains: py311}}
  - expect: {headsCreated: 1, podsDeleted: 3}
