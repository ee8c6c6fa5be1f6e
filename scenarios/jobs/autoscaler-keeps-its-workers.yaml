about: The workers that the autoscaler adds to a job's cluster are left alone.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.rayClusterSpec.enableInTreeAutoscaling: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - autoscale: {of: rayjob/train, to: 3}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {pods: {of: rayjob/train, role: worker}, ready: 3, podsDeleted: 0}
