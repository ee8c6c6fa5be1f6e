about: A deleted service goes once its cluster and that cluster's keys have.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - delete: rayservice/shop
  - await: {object: rayservice/shop, exists: false, within: 3m}
  - expect: {clusters: 0, redisNamespaces: 0}
