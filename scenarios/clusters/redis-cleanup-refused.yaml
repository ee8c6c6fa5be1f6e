about: A deletion ends in bounded time, with a warning, when the cleanup Job is refused.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - failCalls: {how: refuse, verb: create, kind: job, for: 1h}
  - delete: raycluster/demo
  - await: {clusters: 0, events.ForceDeletedStuckCluster: 1, within: 7m}
