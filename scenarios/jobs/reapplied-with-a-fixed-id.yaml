about: A job that is deleted and applied again runs, although its shared cluster still has the stopped one under its id.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.jobId: fixed}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - delete: rayjob/train
  - wait: 1m
  - apply: [{file: ../manifests/shared-job.yaml, set: {spec.jobId: fixed}}]
  - wait: 5m
  - expect: {driverRuns: 2}
  - await: {object: rayjob/train, status.jobStatus: SUCCEEDED}
  - delete: rayjob/train
  - wait: 1m
  - apply: [{file: ../manifests/shared-job.yaml, set: {spec.jobId: fixed}}]
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, events.JobIdTaken: 1, driverRuns: 2}
