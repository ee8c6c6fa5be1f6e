about: An operator that finds a sidecar's head gone does not take it for one that was never created.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: SidecarMode}
steps:
  - await: {pods: {of: rayjob/train, role: head}, spec.nodeName: {absent: false}}
  - stopOperator: {}
  - await: {driverRuns: 1}
  - deletePod: {of: rayjob/train, role: head}
  - wait: 2m
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, "status.conditions[Failed].reason": HeadLost, within: 1m}
  - expect: {headsCreated: 1, driverRuns: 1, for: 5m}
