about: Autoscaler v1 gets a worker for each pending actor, and only the worker that falls idle is removed.
manifests:
  - file: manifests/cluster.yaml
    set:
      spec.enableInTreeAutoscaling: true
      spec.autoscalerOptions: {version: v1, idleTimeoutSeconds: 20}
      spec.workerGroupSpecs[small].replicas: 0
      spec.workerGroupSpecs[small].resources: {slot: "1"}
  # Ray runs each entrypoint under an actor that asks for these resources.
  - {file: manifests/guest.yaml, set: {metadata.name: first, spec.entrypointResources: '{"slot": 1}'}}
  - {file: manifests/guest.yaml, set: {metadata.name: second, spec.entrypointResources: '{"slot": 1}'}}
steps:
  - await: {object: rayjob/first, status.jobStatus: RUNNING}
  - await: {object: rayjob/second, status.jobStatus: RUNNING, workersCreated: 2}
  - stopJob: rayjob/first
  - await: {pods: {of: raycluster/demo, role: worker}, count: 1, within: 3m}
  - expect: {object: rayjob/second, status.jobStatus: RUNNING, workersCreated: 2, podsDeleted: 1, for: 25s}
