about: A Route that is wanted again comes back after a deletion that had timed out takes effect.
operator: {openShift: true}
manifests: [{file: ../manifests/cluster.yaml, set: {spec.headGroupSpec.enableIngress: true}}]
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - failCalls: {how: late, verb: delete, delay: 25s, for: 10s}
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.enableIngress: false}}
  - wait: 2s
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.enableIngress: true}}
  - await: {object: route/demo-head-route, exists: false}
  - await: {object: route/demo-head-route, exists: true, within: 1m}
