about: Redis is cleaned only after the head, its last writer, has gone.
world: {shutdown: 25s}
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - expect: {redisNamespaces: 1}
  - delete: raycluster/demo
  - await: {clusters: 0, within: 3m}
  - expect: {redisNamespaces: 0, for: 1m}
