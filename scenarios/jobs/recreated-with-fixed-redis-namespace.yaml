about: A job that is deleted and applied again waits for its predecessor's Redis cleanup, and does not take that run's record.
manifests:
  - &job
    file: ../manifests/job.yaml
    set: {spec.jobId: fixed, spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379", externalStorageNamespace: train}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - delete: rayjob/train
  - await: {jobs: 0}
  - apply: [*job]
  - await: {object: rayjob/train, "status.conditions[Running].reason": SharedStorage, within: 5s}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 2}
