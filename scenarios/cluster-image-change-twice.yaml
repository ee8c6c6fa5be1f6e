about: A second edit in the middle of a Recreate leads straight to the last image.
manifests:
  - file: manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: Recreate}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {podsDeleted: {atLeast: 1}}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.56.0"}}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 2, ready: 2, "spec.containers[0].image": "rayproject/ray:2.56.0"}
  - expect: {podsCreated: 6, podsDeleted: 3, for: 1m}
