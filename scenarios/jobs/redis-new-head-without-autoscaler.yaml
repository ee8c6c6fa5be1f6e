about: A new head that a dead autoscaler keeps unready is still made to notice that the driver died with the old one.
manifests:
  - file: ../manifests/cluster.yaml
    set:
      spec.enableInTreeAutoscaling: true
      spec.autoscalerOptions: {version: v2}
      spec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}
  - file: ../manifests/shared-job.yaml
    set: {spec.entrypoint: sleep 3000, spec.submissionMode: HTTPMode}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - crashHead: {of: raycluster/demo}
  - await: {headsCreated: 2}
  - await: {pods: {of: raycluster/demo, role: head}, count: 1, status.phase: Running}
  - killContainer: {of: raycluster/demo, role: head, container: autoscaler}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, driverRuns: 1, within: 3m}
