about: The entrypoint is submitted only once the workers have joined, except by a sidecar, which starts with its head.
world:
  images: [{name: gpu, pull: 2m}]
manifests:
  - file: ../manifests/job.yaml
    set: {"spec.rayClusterSpec.workerGroupSpecs[gpu].template.spec.containers[0].image": gpu}
  - file: ../manifests/job.yaml
    set: {metadata.name: eager, spec.submissionMode: SidecarMode, spec.entrypoint: sleep 20, "spec.rayClusterSpec.workerGroupSpecs[gpu].template.spec.containers[0].image": gpu}
steps:
  - await: {object: rayjob/eager, status.jobDeploymentStatus: Complete, within: 100s}
  - expect: {object: rayjob/train, status.jobDeploymentStatus: Initializing, "status.conditions[Running].reason": PullingImage, driverRuns: 1}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
