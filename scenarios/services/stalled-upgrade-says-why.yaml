about: An upgrade that cannot go on names the cause, and goes on when that is lifted.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - world: {quota: 3}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.reason: QuotaExceeded, "status.conditions[Serving].status": "True", within: 2m}
  - lagCache: {kind: raycluster, by: 30s, for: 5m}
  - world: {quota: unlimited}
  - await: {object: rayservice/shop, status.reason: Serving, clustersDeleted: 1}
