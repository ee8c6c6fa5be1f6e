about: A job with a fixed id that is suspended while neither operator runs does its work when it is resumed.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {spec.entrypoint: sleep 600, spec.jobId: fixed}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - leftByKubeRay: {}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - startOperator: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - wait: 15m
  - expect: {object: rayjob/train, status.jobStatus: SUCCEEDED}
