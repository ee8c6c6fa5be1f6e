about: A sidecar job that ends while a quota holds back its head gets no pods once there is room, and its cluster says why.
world: {quota: 0}
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: SidecarMode, spec.activeDeadlineSeconds: 60}
steps:
  - await: {object: rayjob/train, status.reason: DeadlineExceeded, within: 2m}
  - world: {quota: 10}
  - expect: {podsCreated: 0, driverRuns: 0, for: 10m}
  - expect: {object: rayjob/train/cluster, "status.conditions[Ready].reason": JobEnded}
