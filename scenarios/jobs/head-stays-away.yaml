about: A head that is lost and cannot be scheduled again fails the attempt at once, within the retry budget.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.backoffLimit: 1}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - world: {capacity: 1}
  - deletePod: {of: rayjob/train, role: head, force: true}
  - await: {object: rayjob/train, status.failed: 1, within: 30s}
  - heal: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
