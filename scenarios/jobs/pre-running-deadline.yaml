about: A job that never runs fails at its deadline, and keeps what stood in its way.
world: {quota: 1}
manifests:
  - file: ../manifests/job.yaml
    set: {spec.preRunningDeadlineSeconds: 120, spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.reason: PreRunningDeadlineExceeded, status.message: {contains: exceeded quota}, within: 125s}
