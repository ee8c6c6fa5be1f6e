about: A deadline stops the driver on a cluster that stays, and says so.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.entrypoint: sleep 3600, spec.activeDeadlineSeconds: 120}
steps:
  - await: {object: rayjob/train, status.reason: DeadlineExceeded, driverRuns: 1}
  - await: {object: rayjob/train, "status.conditions[DriverStopped].status": "True", status.jobStatus: RUNNING, driversRunning: 0, within: 20s}
