about: A cluster that is deleted while a label of its head is illegal still has its keys erased from Redis.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.labels: {tier: very fast}}}
  - delete: raycluster/demo
  - await: {clusters: 0, redisNamespaces: 0, within: 2m}
