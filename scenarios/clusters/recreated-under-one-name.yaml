about: A cluster that is deleted and applied again at once waits for its predecessor's head.
world: {shutdown: 25s}
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - delete: raycluster/demo
  - apply: [../manifests/cluster.yaml]
  - await: {pods: {of: raycluster/demo}, count: 3, ready: 3, podsCreated: 6}
