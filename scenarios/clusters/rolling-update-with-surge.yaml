about: With a surge and nothing unavailable, a rolling update never has fewer ready workers than asked for.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.54.0-py311"}}
  - expect: {pods: {of: raycluster/demo, role: worker}, ready: {atLeast: 2}, count: {atMost: 3}, for: 2m}
  - expect: {pods: {of: raycluster/demo, role: worker}, count: 2, "spec.containers[0].image": {contains: py311}}
