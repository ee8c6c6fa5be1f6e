about: An interactive job whose cluster is deleted while it waits for its user gets another, and waits again.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: InteractiveMode}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Waiting}
  - delete: rayjob/train/cluster
  - await: {object: rayjob/train, status.jobDeploymentStatus: Initializing, within: 10s}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Waiting, clustersCreated: 2, within: 2m}
  - submitJob: {of: rayjob/train, id: mine, entrypoint: sleep 20}
  - edit: {object: rayjob/train, set: {spec.jobId: mine}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
