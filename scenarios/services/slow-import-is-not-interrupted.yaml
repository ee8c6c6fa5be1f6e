about: A config whose import takes minutes is sent once, since sending it again would cancel the import.
world: {serveImport: 3m}
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Deploying, configsSent: 1}
  - restartOperator: {}
  - await: {object: rayservice/shop, status.reason: Serving}
  - expect: {configsSent: 1}
