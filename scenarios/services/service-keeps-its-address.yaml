about: An upgrade keeps what cannot change in a Service, and the old cluster stays while the Service cannot be moved.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
  - startTraffic: {to: rayservice/shop}
  - failCalls: {how: refuse, verb: update, kind: service, for: 5m}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {object: rayservice/shop, status.reason: CreateRefused, "status.conditions[Serving].status": "True", within: 4m}
  - await: {clustersDeleted: 1, lostRequests: 0}
  - expect: {events.CreatedService: 2, events.DeletedService: 0}
