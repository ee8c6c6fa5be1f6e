about: A cluster that KubeRay kept after a deadline is reported, and cleaned up by onFailure at the next edit.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.activeDeadlineSeconds: 60
      spec.deletionStrategy: {onSuccess: {policy: DeleteNone}, onFailure: {policy: DeleteNone}}
steps:
  - await: {object: rayjob/train, status.reason: DeadlineExceeded}
  - wait: 1m
  - stopOperator: {}
  - edit: {object: rayjob/train, set: {spec.deletionStrategy.onFailure.policy: DeleteCluster}}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: rayjob/train, "status.conditions[CleanedUp].reason": NoDeletionRuleMatched, "status.conditions[Failed].status": "True", within: 10s}
  - expect: {clusters: 1, for: 2m}
  - edit: {object: rayjob/train, set: {spec.metadata: {edited: "yes"}}}
  - await: {clusters: 0, driverRuns: 1, within: 10s}
