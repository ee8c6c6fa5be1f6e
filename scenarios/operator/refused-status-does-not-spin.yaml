about: While its status writes are refused, the operator tries again at a falling rate.
manifests: [../manifests/service.yaml]
steps:
  - failCalls: {how: refuse, verb: updateStatus, kind: rayservice, skip: 1, for: 1m}
  - edit: {object: rayservice/shop, set: {spec.suspend: true}}
  - expect: {operatorWrites: {atMost: 60}, for: 50s}
  - await: {object: rayservice/shop, "status.conditions[Suspended].status": "True"}
