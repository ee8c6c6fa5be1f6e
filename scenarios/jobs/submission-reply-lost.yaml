about: A submission whose answer is lost is looked up, and runs once.
steps:
  - failCalls: {how: loseReply, verb: submitJob}
  - apply:
      - file: ../manifests/job.yaml
        set: {spec.submissionMode: HTTPMode}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1}
