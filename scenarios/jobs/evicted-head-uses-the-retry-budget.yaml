about: In HTTPMode an evicted head ends the attempt, and the entrypoint runs again only as a counted retry.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.backoffLimit: 1}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - evictPod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {object: rayjob/train, status.failed: 1, status.succeeded: 1, driverRuns: 2, clustersCreated: 2}
