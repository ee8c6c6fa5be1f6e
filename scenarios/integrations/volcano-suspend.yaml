about: A Volcano group follows its cluster's size, and reserves nothing while the cluster is suspended.
operator: {batchScheduler: volcano}
manifests:
  - {file: ../live/manifests/cluster.yaml, set: {metadata.labels: {volcano.sh/queue-name: research}}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - expect: {object: volcanopodgroup/ray-demo-pg, spec.queue: research, spec.minMember: 2, "spec.minResources[memory]": 4Gi}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[small].replicas": 3}}
  - await: {pods: {of: raycluster/demo}, ready: 4, spec.schedulerName: volcano}
  - expect: {object: volcanopodgroup/ray-demo-pg, spec.minMember: 4}
  - edit: {object: raycluster/demo, set: {spec.suspend: true}}
  - await: {object: volcanopodgroup/ray-demo-pg, spec.minMember: 0, spec.minResources: {absent: true}, rayPods: 0}
  - edit: {object: raycluster/demo, set: {spec.suspend: false, "spec.workerGroupSpecs[small].replicas": 1}}
  - await: {pods: {of: raycluster/demo}, ready: 2}
  - expect: {object: volcanopodgroup/ray-demo-pg, spec.minMember: 2}
