about: A cluster that got the traffic just before a crash is promoted, although the spec has changed again.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - failCalls: {how: crashAfter, verb: update, kind: service, delay: 3m}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {configsSent: 2}
  - wait: 90s
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:3"}}
  - await: {clustersCreated: 3, clusters: 1, lostRequests: 0}
