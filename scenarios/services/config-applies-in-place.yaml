about: A new Serve config reaches the running cluster once, even if Ray's answer is lost.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - failCalls: {how: loseReply, verb: deployServe}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"}}
  - request: {to: rayservice/shop, contains: shop_v2, within: 1m}
  - await: {object: rayservice/shop, status.reason: Serving}
  - expect: {clustersCreated: 1, configsSent: 2, for: 1m}
