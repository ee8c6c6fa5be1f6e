about: With Redis, Ray goes on saying RUNNING about a driver that died with its head, and the job still reaches a verdict.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.entrypoint: sleep 3600, spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - deletePod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.jobStatus: FAILED, driverRuns: 1, within: 2m}
