about: A rule that looks for a line of the log still applies if the read of what must be redacted fails once.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: HTTPMode
      spec.entrypoint: sh -c 'echo NCCL; sleep 10; exit 1'
      spec.failurePolicy: {rules: [{action: Ignore, onMessagePattern: NCCL, limit: 1}]}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - failCalls: {how: refuse, verb: read, kind: pod}
  - await: {driverRuns: 2}
