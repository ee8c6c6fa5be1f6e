about: An invalid edit to a running job is reported, and the job still ends and is cleaned up.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - edit: {object: rayjob/train, set: {spec.backoffLimit: -1}}
  - await: {object: rayjob/train, "status.conditions[SpecValid].status": "False", status.jobDeploymentStatus: Running, within: 10s}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - await: {clusters: 0, within: 5s}
