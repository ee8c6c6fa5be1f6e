about: A job goes on when authOptions is taken from its shared cluster, whose head still demands the token.
manifests:
  - {file: ../manifests/cluster.yaml, set: {spec.authOptions.mode: token}}
  - {file: ../manifests/shared-job.yaml, set: {metadata.name: guest, spec.entrypoint: sleep 900}}
steps:
  - await: {object: rayjob/guest, status.jobStatus: RUNNING}
  - edit: {object: raycluster/demo, set: {spec.authOptions.mode: disabled}}
  - await: {object: rayjob/guest, status.jobDeploymentStatus: Complete, within: 20m}
  - expect: {driverRuns: 1}
