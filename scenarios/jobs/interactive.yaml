about: An interactive job waits for its user, can be suspended meanwhile, and then follows the job that the user names.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: InteractiveMode}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Waiting, "status.conditions[Running].reason": AwaitingJobId}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended, rayPods: 0}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Waiting}
  - submitJob: {of: rayjob/train, id: mine, entrypoint: sleep 20}
  - edit: {object: rayjob/train, set: {spec.jobId: mine}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
