about: A group that cannot be scheduled says so, and holds up no other.
world: {gpus: 0}
manifests:
  - file: ../manifests/cluster.yaml
    set:
      spec.workerGroupSpecs[gpu]:
        groupName: gpu
        replicas: 1
        template: {spec: {containers: [{name: ray, image: ray, resources: {limits: {nvidia.com/gpu: 1}}}]}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": Unschedulable, "status.conditions[Ready].message": {contains: gpu}, "status.workerGroups[cpu].ready": 2}
