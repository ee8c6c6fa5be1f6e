about: A deletion that orphans keeps the workers and the keys in Redis, also of a cluster that has no head at that time.
manifests:
  - {file: ../manifests/cluster.yaml, set: {spec.gcsFaultToleranceOptions.redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - stopOperator: {}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {rayPods: 2}
  - orphan: raycluster/demo
  - wait: 5s
  - startOperator: {}
  - await: {object: raycluster/demo, exists: false}
  - expect: {rayPods: 2, redisNamespaces: 1, for: 20s}
