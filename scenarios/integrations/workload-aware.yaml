about: The objects of workload-aware scheduling are made again for a new size, with no pod restarted, and go on suspension.
operator: {gates: {KubernetesWAS: true}}
manifests:
  - {file: ../live/manifests/cluster.yaml, set: {metadata.labels: {ray.io/gang-scheduling-enabled: "true"}}}
steps:
  - await: {pods: {of: raycluster/demo}, ready: 2, spec.schedulingGroup.podGroupName: demo-cluster}
  - edit: {object: workloadpodgroup/demo-cluster, set: {metadata.finalizers: [scheduling.k8s.io/podgroup-protection]}}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[small].replicas": 2}}
  - await: {pods: {of: raycluster/demo}, ready: 3, podsDeleted: 0}
  - expect: {object: workloadpodgroup/demo-cluster, spec.schedulingPolicy.gang.minCount: 3}
  - expect: {object: workload/demo, "spec.podGroupTemplates[0].schedulingPolicy.gang.minCount": 3}
  - edit: {object: raycluster/demo, set: {spec.suspend: true}}
  - await: {object: workload/demo, exists: false}
  - expect: {object: workloadpodgroup/demo-cluster, exists: false}
  - edit: {object: raycluster/demo, set: {spec.suspend: false}}
  - await: {pods: {of: raycluster/demo}, ready: 3}
