about: A job that ends while neither operator runs gets Ray's verdict, however long ago its submitter exited.
manifests: [../manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - leftByKubeRay: {}
  - wait: 10m
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1}
