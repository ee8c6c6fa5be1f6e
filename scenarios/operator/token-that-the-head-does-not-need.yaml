about: A job goes on when its shared cluster is told to use a Secret that does not exist, and that its head does not need.
manifests:
  - {file: ../manifests/cluster.yaml}
  - {file: ../manifests/shared-job.yaml, set: {metadata.name: guest, spec.entrypoint: sleep 900}}
steps:
  - await: {object: rayjob/guest, status.jobStatus: RUNNING}
  - edit: {object: raycluster/demo, set: {spec.authOptions: {mode: token, secretName: later}}}
  - await: {object: rayjob/guest, status.jobDeploymentStatus: Complete, within: 20m}
  - expect: {driverRuns: 1}
