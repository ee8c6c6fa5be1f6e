about: The conditions of a finished job follow an edit. kubectl wait ignores those of an earlier generation.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.suspend: true, spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - await: {object: rayjob/train, "status.conditions[CleanedUp].status": "True"}
  - edit: {object: rayjob/train, set: {spec.ttlSecondsAfterFinished: 5}}
  - await:
      object: rayjob/train
      status.conditions[Suspended].observedGeneration: 3
      status.conditions[CleanedUp].observedGeneration: 3
      within: 10s
