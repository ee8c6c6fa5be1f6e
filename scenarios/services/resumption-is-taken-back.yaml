about: A service that is suspended again before it could record its resumption keeps no Gateway.
manifests:
  - file: ../manifests/incremental-service.yaml
    set: {spec.suspend: true}
steps:
  - await: {object: rayservice/shop, "status.conditions[Suspended].status": "True"}
  - failCalls: {how: refuse, verb: updateStatus, kind: rayservice, for: 5s}
  - edit: {object: rayservice/shop, set: {spec.suspend: false}}
  - wait: 2s
  - edit: {object: rayservice/shop, set: {spec.suspend: true}}
  - wait: 1m
  - expect: {object: gateway/shop-gateway, exists: false}
