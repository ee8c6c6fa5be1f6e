about: onFailure also cleans up after a deadline, when Ray has given no verdict.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.activeDeadlineSeconds: 90
      spec.deletionStrategy: {onSuccess: {policy: DeleteNone}, onFailure: {policy: DeleteCluster}}
steps:
  - await: {object: rayjob/train, status.reason: DeadlineExceeded, status.jobStatus: RUNNING}
  - await: {clusters: 0, within: 5s}
