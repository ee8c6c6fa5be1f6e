about: When the autoscaler shrinks a group, only the workers that it names go.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.enableInTreeAutoscaling: true, "spec.workerGroupSpecs[cpu].replicas": 4}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - autoscale: {of: raycluster/demo, to: 2}
  - wait: 2m
  - expect: {pods: {of: raycluster/demo, role: worker}, count: 2, podsDeleted: 2, workersCreated: 4}
