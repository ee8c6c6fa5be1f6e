about: A job that is deleted while the operator is down is stopped afterwards, although the first requests fail.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.entrypoint: sleep 3600}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - stopOperator: {}
  - delete: rayjob/train
  - wait: 10m
  - breakDashboard: {of: raycluster/demo, for: 30s}
  - startOperator: {}
  - await: {jobs: 0, driversRunning: 0, within: 2m}
