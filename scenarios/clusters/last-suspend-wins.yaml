about: Of suspend, resume and suspend again before the pods are ready, the last request wins.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {spec.suspend: true}}
  - await: {object: raycluster/demo, status.state: suspended}
  - edit: {object: raycluster/demo, set: {spec.suspend: false}}
  - await: {podsCreated: 6}
  - edit: {object: raycluster/demo, set: {spec.suspend: true}}
  - await: {object: raycluster/demo, "status.conditions[RayClusterSuspended].status": "True", rayPods: 0, within: 2m}
  - expect: {rayPods: 0, for: 2m}
