about: A replica that a quota left half made is completed only once the one that was scaled away has gone.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.enableInTreeAutoscaling: true, "spec.workerGroupSpecs[0].numOfHosts": 2}
world: {quota: 4}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": QuotaExceeded}
  - wait: 1m
  - autoscale: {of: raycluster/demo, group: cpu, to: 1}
  - heal: {}
  - await: {object: raycluster/demo, status.state: ready, rayPods: 3}
