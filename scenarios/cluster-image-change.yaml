about: An image change is reported while the strategy is None, and replaces every pod once under Recreate.
manifests: [manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit:
      object: raycluster/demo
      set:
        spec.headGroupSpec.template.spec.containers[0].image: rayproject/ray:2.55.0
        spec.workerGroupSpecs[cpu].template.spec.containers[0].image: rayproject/ray:2.55.0
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "False", "status.conditions[UpToDate].message": {contains: 3 pods}, within: 10s}
  - expect: {podsDeleted: 0, for: 1m}
  - edit: {object: raycluster/demo, set: {spec.upgradeStrategy.type: Recreate}}
  - await: {pods: {of: raycluster/demo}, count: 3, ready: 3, "spec.containers[0].image": "rayproject/ray:2.55.0", within: 3m}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "True", within: 10s}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 3}}
  - await: {pods: {of: raycluster/demo}, ready: 4}
  - expect: {podsCreated: 7, podsDeleted: 3}
