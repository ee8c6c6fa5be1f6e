about: After a head without fault tolerance crashes, the same cluster answers requests again.
manifests: [manifests/code.yaml, manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving, configsSent: 1}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - crashHead: {of: rayservice/shop}
  - await: {object: rayservice/shop, status.reason: {not: Serving}, within: 1m}
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - expect: {clustersCreated: 1, configsSent: 2}
