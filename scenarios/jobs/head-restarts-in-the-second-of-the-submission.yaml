about: A PENDING job is known to be an earlier head's, although Ray restarted within the second in which it took the job.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: HTTPMode
      spec.rayClusterSpec.gcsFaultToleranceOptions.redisAddress: "redis:6379"
      # No node has that many, so the job is still PENDING for an operator that the sweep has delayed.
      spec.entrypointNumGpus: 64
steps:
  - await: {object: rayjob/train, status.jobStatus: PENDING}
  - crashHead: {of: rayjob/train}
  - await: {object: rayjob/train, "status.conditions[Failed].reason": HeadLost, within: 3m}
