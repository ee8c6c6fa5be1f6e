about: A deadline on a shared cluster stops the driver and leaves the cluster.
manifests:
  - {file: manifests/cluster.yaml, set: {spec.workerGroupSpecs: null}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - apply: [{file: manifests/guest.yaml, set: {spec.activeDeadlineSeconds: 30}}]
  - await: {object: rayjob/guest, status.jobStatus: RUNNING, driversRunning: 1, within: 30s}
  - await: {object: rayjob/guest, status.jobDeploymentStatus: Failed, status.reason: DeadlineExceeded, within: 1m}
  - await: {object: rayjob/guest, "status.conditions[DriverStopped].status": "True", driversRunning: 0, within: 1m}
  - expect: {podsDeleted: 0, clusters: 1}
