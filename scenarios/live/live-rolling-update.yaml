about: A rolling update replaces three workers, while the head and a running driver live on.
manifests:
  - file: manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: RollingUpdate, "spec.workerGroupSpecs[small].replicas": 3}
  - {file: manifests/guest.yaml, set: {spec.entrypoint: sleep 1800}}
steps:
  - await: {object: rayjob/guest, status.jobStatus: RUNNING}
  - edit:
      object: raycluster/demo
      set: {"spec.workerGroupSpecs[small].template.spec.containers[0].image": "rayproject/ray:2.54.0-py311"}
  - expect: {pods: {of: raycluster/demo, role: worker}, ready: {atLeast: 2}, for: 40s}
  - await: {pods: {of: raycluster/demo, role: worker}, count: 3, ready: 3, "spec.containers[0].image": {contains: py311}}
  - expect: {object: rayjob/guest, status.jobStatus: RUNNING, headsCreated: 1, workersCreated: 6, driversRunning: 1, driverRuns: 1}
