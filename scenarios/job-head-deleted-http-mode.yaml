about: In HTTPMode the head comes back, but the operator does not submit the entrypoint to it.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: HTTPMode}
steps:
  - await: {driverRuns: 1}
  - deletePod: {of: rayjob/train, role: head, force: true}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, within: 1m}
  - wait: 5m
  - expect: {headsCreated: 2, driverRuns: 1}
