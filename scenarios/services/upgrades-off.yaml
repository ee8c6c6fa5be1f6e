about: With the strategy None, an edit that needs a new cluster is reported and not applied.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.upgradeStrategy.type: None}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.reason: UpgradesDisabled, within: 10s}
  - expect: {clustersCreated: 1, podsDeleted: 0, for: 1m}
