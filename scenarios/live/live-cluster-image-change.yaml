about: A new image is reported as out of date, and Recreate then replaces every pod once.
manifests: [manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit:
      object: raycluster/demo
      set:
        spec.headGroupSpec.template.spec.containers[0].image: rayproject/ray:2.54.0-py311
        spec.workerGroupSpecs[small].template.spec.containers[0].image: rayproject/ray:2.54.0-py311
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "False", within: 30s}
  - expect: {podsDeleted: 0, for: 5s}
  - edit: {object: raycluster/demo, set: {spec.upgradeStrategy.type: Recreate}}
  - await: {pods: {of: raycluster/demo}, count: 2, ready: 2, "spec.containers[0].image": {contains: py311}}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].status": "True", within: 30s}
  - expect: {podsCreated: 4, podsDeleted: 2, for: 5s}
