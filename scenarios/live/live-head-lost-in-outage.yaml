about: A head that is deleted while the operator is scaled to zero leads to no second run, although the submitter retries.
manifests: [manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING, driverRuns: 1}
  - stopOperator: {}
  # In this order, since a submitter whose head is deleted exits with 0 and is not retried.
  - killContainer: {of: rayjob/train, role: submitter}
  - deletePod: {of: rayjob/train, role: head}
  - await: {pods: {of: rayjob/train, role: head}, count: 0, submittersCreated: 2, within: 2m}
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, within: 3m}
  - await: {pods: {of: rayjob/train, role: head}, ready: 1}
  - expect: {driverRuns: 1, for: 30s}
