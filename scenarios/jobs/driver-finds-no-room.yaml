about: A job whose driver fits on no node is failed by Ray after 15 minutes, and its entrypoint is not blamed for that.
manifests:
  - {file: ../manifests/job.yaml, set: {spec.submissionMode: HTTPMode, spec.entrypointNumGpus: 1}}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, within: 17m}
  - expect: {object: rayjob/train, status.reason: AppFailed, "status.attempts[0].cause": SubmissionFailed, driverRuns: 0}
