about: Replica bounds that KubeRay never passed on are reported, and applied at the next edit.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - stopOperator: {}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.workerGroupSpecs[web].minReplicas": 2}}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: rayservice/shop, "status.conditions[UpToDate].message": {contains: KubeRay did not}, within: 10s}
  - expect: {workersCreated: 1, for: 1m}
  - edit: {object: rayservice/shop, set: {spec.rayClusterDeletionDelaySeconds: 30}}
  - await: {workersCreated: 2, clustersCreated: 1, within: 10s}
