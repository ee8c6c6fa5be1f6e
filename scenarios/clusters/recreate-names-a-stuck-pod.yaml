about: When a pod on a lost node holds up a Recreate, the reason is that pod.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: Recreate}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - loseNode: {of: raycluster/demo, role: head}
  - edit: {object: raycluster/demo, set: {"spec.headGroupSpec.template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": PodTerminating, "status.conditions[UpToDate].reason": Recreating, within: 1m}
