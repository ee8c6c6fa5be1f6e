about: The initializing timeout counts afresh after a resume, and then fires.
manifests:
  - file: ../manifests/service.yaml
    set: {"metadata.annotations[ray.io/initializing-timeout]": 5m}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {spec.suspend: true}}
  - await: {object: rayservice/shop, "status.conditions[Suspended].status": "True", clusters: 0}
  - wait: 10m
  - world: {capacity: 0}
  - edit: {object: rayservice/shop, set: {spec.suspend: false}}
  - wait: 290s
  - expect: {object: rayservice/shop, "status.conditions[Ready].reason": Initializing}
  - await: {object: rayservice/shop, "status.conditions[Ready].reason": InitializingTimeout, status.message: {contains: cannot be scheduled}, within: 20s}
  - await: {clusters: 0, within: 70s}
