about: A submitter's exit has Ray asked at once, although the operator is pausing after polls that failed.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.entrypoint: sleep 50}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - breakDashboard: {of: rayjob/train, for: 48s}
  - await: {object: job/train, status.succeeded: 1, within: 2m}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, within: 1s}
