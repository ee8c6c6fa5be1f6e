about: While Ray holds a job PENDING for want of a worker, the job names what keeps the worker away.
world: {gpus: 0}
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.entrypointNumGpus: 1
      spec.rayClusterSpec.enableInTreeAutoscaling: true
      spec.rayClusterSpec.workerGroupSpecs[gpu].replicas: 0
      spec.rayClusterSpec.workerGroupSpecs[gpu].template.spec.containers[0].resources: {limits: {nvidia.com/gpu: 1}}
steps:
  - await: {object: rayjob/train, status.jobStatus: PENDING}
  - autoscale: {of: rayjob/train, to: 1}
  - await: {object: rayjob/train, status.jobStatus: PENDING, "status.conditions[Running].reason": Unschedulable, within: 30s}
  - heal: {}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
