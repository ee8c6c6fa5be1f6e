about: When a lost head cannot be scheduled again, Ready says so, while the state stays as Kueue expects.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - world: {capacity: 2}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": Unschedulable, status.state: ready, within: 1m}
  - heal: {}
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
