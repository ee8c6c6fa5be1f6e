about: In K8sJobMode the head comes back, but the retrying submitter does not run the entrypoint again, even with no operator.
manifests: [manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - stopOperator: {}
  - crashHead: {of: rayjob/train}
  - wait: 3m
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, "status.conditions[Failed].reason": HeadLost, within: 1m}
  - deletePod: {of: rayjob/train, role: head}
  - wait: 5m
  - expect: {headsCreated: 2, driverRuns: 1}
