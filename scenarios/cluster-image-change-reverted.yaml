about: Reverting an edit makes untouched pods up to date again, and in mid-Recreate brings the old image back.
manifests: [manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "False"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.54.0"}}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "True", podsDeleted: 0, within: 10s}
  - edit: {object: raycluster/demo, set: {spec.upgradeStrategy.type: Recreate}}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {podsDeleted: 3}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.54.0"}}
  - await: {pods: {of: raycluster/demo}, count: 3, ready: 3, "spec.containers[0].image": "rayproject/ray:2.54.0"}
  - expect: {podsCreated: 6, for: 1m}
