about: The pods of a group whose removal KubeRay ignored are reported, and go at the next edit.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - stopOperator: {}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu]": null}}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: raycluster/demo, "status.conditions[UpToDate].message": {contains: removed group cpu}, within: 10s}
  - expect: {rayPods: 3, for: 2m}
  - edit: {object: raycluster/demo, set: {spec.headServiceAnnotations: {edited: "yes"}}}
  - await: {rayPods: 1, within: 1m}
