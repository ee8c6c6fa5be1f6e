about: While the head of an earlier cluster of its name is stuck on a lost node, a cluster makes no workers, and says what it waits for.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - loseNode: {of: raycluster/demo, role: head, for: 10m}
  - delete: raycluster/demo
  - apply: [../manifests/cluster.yaml]
  - await: {object: raycluster/demo, "status.conditions[Ready].message": {contains: "an earlier cluster"}, rayPods: 1, within: 2m}
  - expect: {rayPods: 1, for: 5m}
  - await: {object: raycluster/demo, status.state: ready}
