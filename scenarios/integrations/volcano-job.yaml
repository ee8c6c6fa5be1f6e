about: A job's Volcano group keeps room for the submitter without waiting for it, and is released on suspension and at the end.
operator: {batchScheduler: volcano}
manifests:
  - {file: ../live/manifests/job.yaml, set: {spec.shutdownAfterJobFinishes: true, spec.ttlSecondsAfterFinished: 120}}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - expect: {object: volcanopodgroup/ray-train-pg, spec.minMember: 1, "spec.minResources[cpu]": 1500m}
  - expect: {pods: {of: rayjob/train, role: submitter}, "metadata.annotations[volcano.sh/task-spec]": submittergroup}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended}
  - await: {object: volcanopodgroup/ray-train-pg, spec.minMember: 0, spec.minResources: {absent: true}}
  - edit: {object: rayjob/train, set: {spec.suspend: false, spec.entrypoint: sleep 5}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete}
  - await: {object: volcanopodgroup/ray-train-pg, spec.minMember: 1, "spec.minResources[cpu]": 1}
  - await: {object: volcanopodgroup/ray-train-pg, spec.minMember: 0, clusters: 0}
