about: An evicted head is replaced, although its restart policy is Always.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - evictPod: {of: raycluster/demo, role: head}
  - await: {pods: {of: raycluster/demo, role: head}, count: 1, ready: 1, headsCreated: 2, within: 2m}
