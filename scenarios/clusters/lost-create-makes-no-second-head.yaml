about: A head whose create got no answer, and that the cache does not show, is not created again.
steps:
  - lagCache: {kind: pod, for: 2m}
  - failCalls: {how: loseReply, verb: create, kind: pod}
  - apply: [../manifests/cluster.yaml]
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - expect: {headsCreated: 1, workersCreated: 2, for: 3m}
