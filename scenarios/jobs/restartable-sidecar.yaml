about: With its gate, a killed sidecar restarts and follows the same run.
operator:
  gates: {SidecarSubmitterRestart: true}
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: SidecarMode}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - killContainer: {of: rayjob/train, role: head, container: ray-job-submitter}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1, headsCreated: 1}
