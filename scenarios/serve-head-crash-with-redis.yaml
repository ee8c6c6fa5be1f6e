about: With Redis the new head recovers its applications, the workers go on serving, and nothing is sent.
manifests:
  - file: manifests/service.yaml
    set: {spec.rayClusterConfig.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}, spec.excludeHeadPodFromServeSvc: true}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - deletePod: {of: rayservice/shop, role: head}
  - await: {object: rayservice/shop, "status.conditions[Serving].status": "False", within: 15s}
  - await: {object: rayservice/shop, status.reason: Serving}
  - expect: {clustersCreated: 1, configsSent: 1, lostRequests: 0, for: 1m}
