about: A deleted active cluster is replaced.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - delete: rayservice/shop/cluster
  - await: {object: rayservice/shop, status.reason: Serving, clustersCreated: 2}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
