about: A route is removed although its cluster was deleted as the strategy changed.
manifests: [../manifests/incremental-service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - stopOperator: {}
  - edit: {object: rayservice/shop, set: {spec.upgradeStrategy: {type: NewCluster}}}
  - delete: rayservice/shop/cluster
  - startOperator: {}
  - await: {object: httproute/shop-httproute, exists: false, within: 1m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 5m}
