about: A job that went with its head's container fails, and its cluster is cleaned up.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - wait: 5s
  - cutLogs: {of: rayjob/train}
  - crashHead: {of: rayjob/train}
  - await: {object: rayjob/train, "status.conditions[Failed].reason": HeadLost, clusters: 0, driverRuns: 1, within: 1m}
