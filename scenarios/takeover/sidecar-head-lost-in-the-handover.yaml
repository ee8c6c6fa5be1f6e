about: A sidecar's head that goes while neither operator runs is not replaced.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: SidecarMode}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Running, driverRuns: 1}
  - leftByKubeRay: {}
  - deletePod: {of: rayjob/train, role: head}
  - wait: 1m
  - startOperator: {}
  - await: {object: rayjob/train, "status.conditions[Failed].reason": HeadLost, within: 1m}
  - expect: {headsCreated: 1, for: 1m}
