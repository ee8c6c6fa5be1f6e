about: When no rule covers a deadline's failure, a warning and a condition say that the cluster is kept.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.activeDeadlineSeconds: 90
      spec.deletionStrategy.deletionRules: [{policy: DeleteCluster, condition: {jobStatus: FAILED}}]
steps:
  - await: {object: rayjob/train, status.reason: DeadlineExceeded, "status.conditions[CleanedUp].reason": NoDeletionRuleMatched, events.NoDeletionRuleMatched: 1}
  - await: {driversRunning: 0, clusters: 1, within: 15s}
