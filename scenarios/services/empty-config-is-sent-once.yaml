about: A config that removes every application is not sent again after a crash.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - failCalls: {how: crashAfter, verb: deployServe}
  - edit: {object: rayservice/shop, set: {spec.serveConfigV2: "applications: []"}}
  - await: {object: rayservice/shop, status.reason: NoApplications}
  - expect: {configsSent: 2, for: 1m}
