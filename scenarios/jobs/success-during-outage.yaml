about: A job that succeeds while the operator is down is recorded as a success, even past its deadline, and is not retried.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.backoffLimit: 2, spec.activeDeadlineSeconds: 300}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - outage: {for: 20m}
  - failCalls: {how: drop, verb: rayRead}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED, driverRuns: 1, within: 21m}
