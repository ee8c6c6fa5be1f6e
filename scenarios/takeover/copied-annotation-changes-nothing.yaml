about: A copy of the manifest of a job that was taken over comes under the new rules.
manifests:
  - ../manifests/cluster.yaml
  - file: ../manifests/shared-job.yaml
    set: {"metadata.annotations[raykeeper.io/adopted-generation]": "another-uid/1", spec.entrypoint: sleep 9000, spec.activeDeadlineSeconds: 90}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed}
  - wait: 10m
  - expect: {driversRunning: 0}
