about: Neither a new release of the operator nor the autoscaler makes Recreate replace a pod.
manifests:
  - file: manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: Recreate, spec.enableInTreeAutoscaling: true}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - restartOperator: {version: 9.0.0}
  - autoscale: {of: raycluster/demo, to: 3}
  - await: {pods: {of: raycluster/demo}, ready: 4}
  - expect: {object: raycluster/demo, "status.conditions[UpToDate].status": "True", podsDeleted: 0, for: 2m}
