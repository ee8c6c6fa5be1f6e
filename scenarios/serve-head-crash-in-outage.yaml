about: A new operator sees from Ray's answer alone that the head has lost its applications.
manifests: [manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - stopOperator: {}
  - crashHead: {of: rayservice/shop}
  - wait: 2m
  - startOperator: {}
  - await: {configsSent: 2, within: 1m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 3m}
  - await: {object: rayservice/shop, status.reason: Serving}
  - restartOperator: {}
  - expect: {clustersCreated: 1, configsSent: 2, for: 2m}
