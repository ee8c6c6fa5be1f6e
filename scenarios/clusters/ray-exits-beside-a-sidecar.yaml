about: A worker whose Ray container has ended is replaced, although a sidecar keeps its pod Running.
manifests:
  - file: ../manifests/cluster.yaml
    set:
      spec.workerGroupSpecs[cpu].template.spec.restartPolicy: Never
      spec.workerGroupSpecs[cpu].template.spec.containers[logs]: {name: logs, image: fluent-bit}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - killContainer: {of: raycluster/demo, role: worker}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 2, ready: 2, workersCreated: 3, within: 2m}
