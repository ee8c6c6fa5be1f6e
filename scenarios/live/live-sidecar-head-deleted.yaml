about: Deleting the head of a sidecar job fails the job and starts no second head.
manifests:
  - file: manifests/job.yaml
    set:
      spec.submissionMode: SidecarMode
      spec.rayClusterSpec.workerGroupSpecs[small]:
        groupName: small
        replicas: 1
        template: {spec: {containers: [{name: ray, image: "rayproject/ray:2.54.0", resources: {limits: {cpu: "1", memory: 1Gi}}}]}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING, status.rayClusterStatus.state: ready, driverRuns: 1}
  - deletePod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.reason: AppFailed, within: 2m}
  - await: {pods: {of: rayjob/train, role: head}, count: 0, within: 1m}
  - expect: {headsCreated: 1, driverRuns: 1, for: 15s}
