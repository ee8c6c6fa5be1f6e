about: A job goes on when its cluster's token is moved to another Secret, and the one that the head names is deleted.
manifests:
  - {apiVersion: v1, kind: Secret, metadata: {name: old}, stringData: {auth_token: same}}
  - {apiVersion: v1, kind: Secret, metadata: {name: new}, stringData: {auth_token: same}}
  - {file: ../manifests/cluster.yaml, set: {spec.authOptions: {mode: token, secretName: old}}}
  - {file: ../manifests/shared-job.yaml, set: {spec.entrypoint: sleep 900}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - delete: secret/old
  - edit: {object: raycluster/demo, set: {spec.authOptions.secretName: new}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, within: 20m}
  - expect: {driverRuns: 1}
