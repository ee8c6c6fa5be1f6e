about: A cluster is not idle while it cannot be asked, or while a suspended job selects it. A short job between two polls begins the time afresh.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.idleTerminationOptions: {timeoutSeconds: 120, policy: Delete}}
steps:
  - await: {object: raycluster/demo, status.idleSince: {absent: false}}
  - wait: 1s
  - expect: {object: raycluster/demo, events.RayClusterIdle: 1}
  - breakDashboard: {of: raycluster/demo, for: 5m}
  - expect: {for: 5m, clusters: 1}
  - apply: [{file: ../manifests/shared-job.yaml, set: {spec.suspend: true, spec.shutdownAfterJobFinishes: true}}]
  - wait: 1m
  - restartOperator: {}
  - expect: {for: 5m, clusters: 1}
  - delete: rayjob/train
  - await: {object: raycluster/demo, status.idleSince: {absent: false}}
  - wait: 91s
  - submitJob: {of: raycluster/demo, id: short, entrypoint: sleep 1}
  - expect: {for: 2m, clusters: 1}
  - await: {clusters: 0, events.DeletedIdleRayCluster: 1, within: 1m}
