about: A job that is resumed while its pods are still shutting down does not run beside its earlier attempt.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode}
steps:
  - world: {shutdown: 28s}
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspending}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - expect: {clustersCreated: 1, for: 20s}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, clustersCreated: 2, driverRuns: 2}
