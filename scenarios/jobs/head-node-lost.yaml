about: A head whose node goes silent counts as lost when the check timeout runs out, so the job may be retried.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.backoffLimit: 1}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - loseNode: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.failed: 1, "status.attempts[0].message": {contains: stopped reporting}, within: 6m}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
