about: A job that its user submitted to an earlier head than the recorded one still gets a verdict when its driver died with that head.
world: {quota: 1}
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: InteractiveMode, spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - wait: 1m
  - submitJob: {of: rayjob/train, id: mine, entrypoint: sleep 600}
  - edit: {object: rayjob/train, set: {spec.jobId: mine}}
  - crashHead: {of: rayjob/train}
  - world: {quota: 10}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, within: 20m}
