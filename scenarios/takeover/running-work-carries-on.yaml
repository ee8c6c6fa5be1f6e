about: A takeover restarts no pod, submits no job again, and sends no config again.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.upgradeStrategy.type: Recreate}
  - ../manifests/service.yaml
  - ../manifests/job.yaml
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - await: {object: rayservice/shop, status.reason: Serving}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {object: rayservice/shop, status.reason: Serving, podsDeleted: 0, podsCreated: 7, clustersCreated: 3, driverRuns: 1, configsSent: 1}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[cpu].template.spec.containers[0].image": "rayproject/ray:2.55.0"}}
  - await: {pods: {of: raycluster/demo}, count: 3, ready: 3, podsDeleted: 3}
