about: A submitter that exits 0 because its log stream closed does not end a healthy job.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - wait: 10s
  - cutLogs: {of: rayjob/train}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - await: {clusters: 0, driverRuns: 1, within: 5s}
