about: Empty options replace the head and all its workers. The new head waits for a worker that is slower than the old head.
world: {shutdown: 2s}
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy: {type: RollingUpdate}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - loseNode: {of: raycluster/demo, role: worker, for: 25s}
  - edit: {object: raycluster/demo, set: {spec.gcsFaultToleranceOptions: {}}}
  - expect: {headsCreated: 1, for: 20s}
  - await: {headsCreated: 2}
