about: A new head gets traffic only once its proxy works.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - deletePod: {of: rayservice/shop, role: head, force: true}
  - await: {pods: {of: rayservice/shop, role: head}, headsCreated: 2, "metadata.labels[ray.io/serve]": "false"}
  - wait: 3s
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - await: {pods: {of: rayservice/shop, role: head}, "metadata.labels[ray.io/serve]": "true"}
  - expect: {lostRequests: 0, for: 30s}
