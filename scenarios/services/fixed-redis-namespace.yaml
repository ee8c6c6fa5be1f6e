about: An upgrade whose clusters would share a Redis namespace does not start, and says why.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.gcsFaultToleranceOptions: {redisAddress: "redis:6379", externalStorageNamespace: shop}}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.reason: SharedStorage, within: 10s}
  - expect: {clustersCreated: 1, for: 1m}
  - edit: {object: rayservice/shop, set: {spec.rayClusterConfig.gcsFaultToleranceOptions.externalStorageNamespace: shop2}}
  - await: {clustersCreated: 2, clusters: 1, redisNamespaces: 1}
