about: A submitter that never exits holds up Ray's verdict only for its grace period.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - wait: 10s
  - cutLogs: {of: rayjob/train, how: hang}
  - await: {object: rayjob/train, status.jobStatus: SUCCEEDED, "status.conditions[Running].reason": AwaitingSubmitter}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, clusters: 0, within: 310s}
