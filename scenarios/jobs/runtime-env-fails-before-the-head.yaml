about: A job whose runtime environment has failed keeps that cause, although its head crashes before the attempt ends.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.runtimeEnvYAML: "working_dir: https://files.invalid/code.zip"
      spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}
steps:
  - await: {object: rayjob/train, status.jobStatus: FAILED}
  - crashHead: {of: rayjob/train}
  - await: {object: rayjob/train, "status.attempts[0].cause": RuntimeEnvFailed}
