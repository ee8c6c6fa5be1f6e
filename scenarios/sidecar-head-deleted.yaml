about: Deleting the head of a sidecar job fails the job, and no second head runs the entrypoint again.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: SidecarMode, spec.entrypoint: sleep 600}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - deletePod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, within: 1m}
  - wait: 30m
  - expect: {headsCreated: 1, driverRuns: 1}
  - expect: {pods: {of: rayjob/train, role: worker}, count: 1}
