about: Once Ray has the job, a submitter that is killed until its retries are spent changes nothing.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submitterConfig.backoffLimit: 0}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - killContainer: {of: rayjob/train, role: submitter}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
