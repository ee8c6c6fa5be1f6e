about: An operator that crashes in the middle of a Recreate leaves the next to finish it, once.
manifests:
  - file: manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: Recreate}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - failCalls: {how: crashAfter, verb: delete, kind: pod, delay: 1m}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 2, ready: 2, "spec.containers[0].image": "rayproject/ray:2.55.0"}
  - expect: {podsCreated: 6, podsDeleted: 3, for: 1m}
