about: A job that its user submitted to an earlier head than the recorded one still gets a verdict when its driver died with that head.
world:
  images: [{name: "slow:1", pull: 2m}]
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: InteractiveMode
      spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}
      spec.rayClusterSpec.workerGroupSpecs[0].template.spec.containers[0].image: slow:1
steps:
  - wait: 1m
  - submitJob: {of: rayjob/train, id: mine, entrypoint: sleep 600}
  - edit: {object: rayjob/train, set: {spec.jobId: mine}}
  - crashHead: {of: rayjob/train}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, within: 20m}
