about: The serving cluster is repaired during an upgrade, with its own config and not the new one.
world:
  images: [{name: "shop:2", pull: 10m}]
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image: shop:2
        spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"
  - await: {object: rayservice/shop, "status.conditions[UpgradeInProgress].status": "True"}
  - crashHead: {of: rayservice/shop}
  - await: {configsSent: 2, within: 2m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 3m}
  - request: {to: rayservice/shop, contains: shop_v2, within: 15m}
  - expect: {clustersCreated: 2, configsSent: 3}
