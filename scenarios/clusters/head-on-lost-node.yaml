about: A head that stays Terminating is waited for, and the status says how to release it.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - loseNode: {of: raycluster/demo, role: head, for: 15m}
  - wait: 10m
  - expect: {object: raycluster/demo, "status.conditions[Ready].status": "False", "status.conditions[Ready].message": {contains: --force}, headsCreated: 1}
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True", headsCreated: 2, within: 15m}
