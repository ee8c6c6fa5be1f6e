about: Suspending stops the driver on a shared cluster, and the resumed job does not take the stopped run's record for its own.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.jobId: fixed}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended, driversRunning: 0, within: 2m}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 2, podsDeleted: 0}
