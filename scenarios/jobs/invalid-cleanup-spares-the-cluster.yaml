about: An edit asks for DeleteWorkers under autoscaling. The job says that it is invalid, and its cluster stays valid.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.rayClusterSpec.enableInTreeAutoscaling: true}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - edit:
      object: rayjob/train
      set: {spec.deletionStrategy: {onSuccess: {policy: DeleteWorkers}, onFailure: {policy: DeleteSelf}}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, "status.conditions[SpecValid].status": "False"}
  - expect: {events.InvalidRayClusterSpec: 0, for: 30s}
