about: When a head without fault tolerance is lost, its applications are deployed again on the same cluster.
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - deletePod: {of: rayservice/shop, role: head, force: true}
  - await: {object: rayservice/shop, "status.conditions[Serving].status": "False", within: 15s}
  - await: {configsSent: 2, within: 5m}
  - await: {object: rayservice/shop, status.reason: Serving, within: 5m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - expect: {clustersCreated: 1, configsSent: 2, for: 2m}
