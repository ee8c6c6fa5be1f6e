about: A job says that its cluster does not exist, and starts when that appears.
manifests: [../manifests/shared-job.yaml]
steps:
  - await: {object: rayjob/train, "status.conditions[Running].reason": RayClusterNotFound, events.RayClusterNotFound: 1}
  - wait: 5m
  - apply: [../manifests/cluster.yaml]
  - await: {object: rayjob/train, status.jobStatus: RUNNING, within: 90s}
