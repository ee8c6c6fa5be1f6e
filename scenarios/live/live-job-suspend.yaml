about: A suspended job holds nothing, and runs afresh when it is resumed.
manifests: [manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING, driverRuns: 1}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended, within: 2m}
  - expect: {object: job/train, exists: false, clusters: 0, driversRunning: 0}
  # A pod that has ended holds nothing, and its object may outlast the suspension by a moment.
  - await: {rayPods: 0, within: 10s}
  - edit: {object: rayjob/train, set: {spec.suspend: false, spec.entrypoint: sleep 2}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {clustersCreated: 2, driverRuns: 2}
