about: A job whose only submitter is killed goes on, and gets Ray's verdict.
manifests:
  - {file: manifests/job.yaml, set: {spec.entrypoint: sleep 60, spec.submitterConfig.backoffLimit: 0}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - killContainer: {of: rayjob/train, role: submitter}
  - await: {object: job/train, status.failed: 1, within: 1m}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED, within: 3m}
  - expect: {driverRuns: 1, submittersCreated: 1}
