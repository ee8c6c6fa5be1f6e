about: A sidecar's head that goes before the workers were ever ready is not replaced either.
world:
  images: [{name: gpu, pull: 10m}]
manifests:
  - file: manifests/job.yaml
    set:
      spec.submissionMode: SidecarMode
      spec.rayClusterSpec.workerGroupSpecs[gpu].template.spec.containers[0].image: rayproject/ray:2.54.0-gpu
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Initializing, driverRuns: 1}
  - deletePod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, within: 1m}
  - wait: 15m
  - expect: {headsCreated: 1, driverRuns: 1}
