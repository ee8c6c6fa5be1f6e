about: A new release of the operator rebuilds no service, and sends no config again.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - restartOperator: {version: 9.0.0}
  - expect: {clustersCreated: 1, podsDeleted: 0, configsSent: 1, for: 3m}
