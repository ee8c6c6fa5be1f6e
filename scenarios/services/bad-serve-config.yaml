about: A Serve config that is not YAML, or that Ray refuses, is reported, and the last good one survives even a head crash.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: ["}}
  - await: {object: rayservice/shop, status.reason: InvalidServeConfig, "status.conditions[Serving].status": "True", within: 10s}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: [{name: shop}]"}}
  - await: {object: rayservice/shop, status.reason: InvalidServeConfig, status.message: {contains: import_path}, within: 10s}
  - crashHead: {of: rayservice/shop}
  - await: {configsSent: 2}
  - request: {to: rayservice/shop, contains: shop_v1, within: 3m}
