about: A route is removed although a suspension has wiped it from the status as the strategy changed.
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {spec.upgradeStrategy: {type: NewCluster}, spec.suspend: true}}
  - await: {object: rayservice/shop, status.reason: Suspended}
  - expect: {object: httproute/shop-httproute, exists: false}
  - edit: {object: rayservice/shop, set: {spec.suspend: false}}
  - request: {to: rayservice/shop, contains: shop_v1, within: 5m}
