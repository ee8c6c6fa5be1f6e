about: A worker whose create got no answer, and that has gone again unseen, is replaced under a new name.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - failCalls: {how: loseReply, verb: create, kind: pod}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].replicas": 3}}
  - await: {workersCreated: 3}
  - deletePod: {of: raycluster/demo, role: worker, index: 2, force: true}
  - await: {pods: {of: raycluster/demo, role: worker}, ready: 3, workersCreated: 4, within: 2m}
