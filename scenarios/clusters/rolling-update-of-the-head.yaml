about: A change to the head recreates all pods even under RollingUpdate, since Ray's nodes must match their head.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: RollingUpdate}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.headGroupSpec.template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {pods: {of: raycluster/demo}, count: 3, ready: 3, podsCreated: 6, podsDeleted: 3}
