about: A replaced submitter follows the job that Ray already has.
manifests: [../manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - evictPod: {of: rayjob/train, role: submitter}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {object: job/train, status.succeeded: 1, driverRuns: 1, submittersCreated: 2}
