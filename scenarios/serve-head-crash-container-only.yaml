about: A head whose container restarts in the same pod gets its applications again.
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - crashHead: {of: rayservice/shop}
  - await: {object: rayservice/shop, "status.conditions[Serving].status": "False", within: 15s}
  - await: {configsSent: 2, within: 5m}
  - await: {object: rayservice/shop, status.reason: Serving, within: 5m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - expect: {clustersCreated: 1, headsCreated: 1, configsSent: 2, for: 2m}
