about: Deleting the submitter's Job neither stops the polling nor submits again.
manifests: [../manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - delete: job/train
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1, submittersCreated: 1}
