about: A job's verdict is recorded promptly while another's dashboard hangs, even with a concurrency of 1.
operator: {concurrency: 1}
manifests:
  - file: ../manifests/job.yaml
    set: {metadata.name: stuck, spec.entrypoint: sleep 300}
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.entrypoint: sleep 60}
steps:
  - await: {driversRunning: 2}
  - breakDashboard: {of: rayjob/stuck, hang: true, for: 2m}
  - await: {driversRunning: 1}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, within: 2500ms}
