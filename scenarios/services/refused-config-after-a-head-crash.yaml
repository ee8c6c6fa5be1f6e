about: A head that has lost its applications, and refuses the edited config, gets the earlier one without delay.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - crashHead: {of: rayservice/shop}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: [{name: shop}]"}}
  - await: {object: rayservice/shop, status.reason: InvalidServeConfig}
  - await: {events.FailedToUpdateServeApplications: {atLeast: 1}}
  - await: {configsSent: 2, within: 9s}
  - request: {to: rayservice/shop, contains: shop_v1, within: 2m}
