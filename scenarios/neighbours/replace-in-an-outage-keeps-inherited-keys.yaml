about: A suspended cluster that inherited keys in Redis still erases them if kubectl replace dropped its annotations while no operator ran.
manifests:
  - &cluster {file: ../manifests/cluster.yaml, set: {spec.gcsFaultToleranceOptions.redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - orphan: raycluster/demo
  - await: {object: raycluster/demo, exists: false}
  - apply: [*cluster]
  - await: {object: raycluster/demo, status.state: ready}
  - edit: {object: raycluster/demo, set: {spec.suspend: true}}
  - await: {rayPods: 0}
  - wait: 10s
  - stopOperator: {}
  - replace: raycluster/demo
  - startOperator: {}
  - wait: 10s
  - delete: raycluster/demo
  - await: {redisNamespaces: 0}
