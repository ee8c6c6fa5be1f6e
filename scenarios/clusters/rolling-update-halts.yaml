about: A rolling update to an image that cannot be pulled costs one worker, and a revert brings that back.
world:
  images: [{name: typo, pullFails: true}]
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: RollingUpdate, "spec.workerGroupSpecs[cpu].replicas": 3}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:typo"}}
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": ImagePullFailed}
  - expect: {pods: {of: raycluster/demo, role: worker}, ready: 2, podsDeleted: 1, for: 5m}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.54.0"}}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 3, ready: 3, podsDeleted: 2}
