about: The pods of a group that is removed from the spec are deleted.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu]": null}}
  - await: {rayPods: 1, within: 1m}
