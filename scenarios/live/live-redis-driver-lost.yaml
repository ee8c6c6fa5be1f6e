about: With Redis, Ray goes on calling a driver that died with the head RUNNING, and the job still reaches a verdict.
manifests:
  - manifests/redis.yaml
  - file: manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.rayClusterSpec.gcsFaultToleranceOptions.redisAddress: "redis:6379"}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING, driverRuns: 1}
  - deletePod: {of: rayjob/train, role: head, force: true}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, within: 5m}
  - expect: {driverRuns: 1}
