about: A job is followed to its end after authOptions is taken from its cluster, whose head still demands the token.
manifests:
  - {file: manifests/cluster.yaml, set: {spec.authOptions.mode: token, "spec.workerGroupSpecs[0].replicas": 0}}
  - {file: manifests/guest.yaml, set: {spec.entrypoint: sleep 10}}
steps:
  - await: {object: rayjob/guest, status.jobStatus: RUNNING}
  - edit: {object: raycluster/demo, set: {spec.authOptions.mode: disabled}}
  - await: {object: rayjob/guest, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED, within: 1m}
