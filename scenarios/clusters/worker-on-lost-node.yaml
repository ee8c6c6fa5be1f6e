about: A worker that stays Terminating on a lost node is replaced once its grace period has passed.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - loseNode: {of: raycluster/demo, role: worker}
  - wait: 1m
  - await: {pods: {of: raycluster/demo, role: worker}, count: 3, ready: 2, within: 7m}
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
