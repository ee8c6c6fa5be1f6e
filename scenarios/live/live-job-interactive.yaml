about: In InteractiveMode a job waits for its user to submit, and then succeeds, fails or is stopped as Ray says.
manifests:
  - {file: manifests/job.yaml, set: {spec.submissionMode: InteractiveMode, spec.entrypoint: null}}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Waiting}
  - submitJob: {of: rayjob/train, id: good, entrypoint: sleep 2}
  - edit: {object: rayjob/train, set: {spec.jobId: good}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED, within: 2m}
  - delete: rayjob/train
  - apply:
      - {file: manifests/cluster.yaml, set: {spec.workerGroupSpecs: null}}
      - {file: manifests/guest.yaml, set: {metadata.name: faulty, spec.submissionMode: InteractiveMode, spec.entrypoint: null}}
      - {file: manifests/guest.yaml, set: {metadata.name: endless, spec.submissionMode: InteractiveMode, spec.entrypoint: null}}
  - await: {object: rayjob/faulty, status.jobDeploymentStatus: Waiting}
  - submitJob: {of: raycluster/demo, id: bad, entrypoint: exit 3}
  - submitJob: {of: raycluster/demo, id: long, entrypoint: sleep 600}
  - edit: {object: rayjob/faulty, set: {spec.jobId: bad}}
  - edit: {object: rayjob/endless, set: {spec.jobId: long}}
  - await: {object: rayjob/faulty, status.jobDeploymentStatus: Failed, status.exitCode: 3, within: 2m}
  - await: {object: rayjob/endless, status.jobStatus: RUNNING, within: 2m}
  - stopJob: rayjob/endless
  - await: {object: rayjob/endless, status.jobDeploymentStatus: Complete, status.jobStatus: STOPPED, driverRuns: 3, within: 2m}
