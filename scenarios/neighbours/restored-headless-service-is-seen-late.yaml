about: A restored cluster whose spec is now refused adopts its headless Service, although the cache shows that one late.
manifests: [{file: ../manifests/cluster.yaml, set: {"spec.workerGroupSpecs[0].numOfHosts": 2}}]
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.labels: {tier: fast}, spec.rayVersion: 2.44.1, spec.suspend: true}}
  - lagCache: {kind: service, by: 3s, for: 1m, relist: true}
  - delete: service/demo-head-svc
  - restore: {object: raycluster/demo}
  - await: {object: service/demo-headless, "metadata.ownerReferences[0].name": demo, within: 2m}
