about: A job whose cluster is ready before the cache shows a ready head starts when the cache does.
steps:
  - lagCache: {kind: pod, for: 2m}
  - apply: [../manifests/job.yaml]
  - await: {object: rayjob/train, status.jobStatus: RUNNING, within: 3m}
