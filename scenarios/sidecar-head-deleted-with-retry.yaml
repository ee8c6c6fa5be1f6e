about: With a backoffLimit, the attempt after a lost head gets a new cluster.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: SidecarMode, spec.backoffLimit: 1}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - deletePod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {object: rayjob/train, status.failed: 1, "status.attempts[0].reason": AppFailed, clustersCreated: 2, headsCreated: 2, driverRuns: 2}
