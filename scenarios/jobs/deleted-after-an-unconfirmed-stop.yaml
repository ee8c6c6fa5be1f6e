about: Deleting a suspended job stops the driver that its suspension could not reach.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.entrypoint: sleep 9000}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - breakDashboard: {of: raycluster/demo, for: 3m}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - wait: 10m
  - delete: rayjob/train
  - wait: 5m
  - expect: {driversRunning: 0}
