about: A head that a dead autoscaler keeps out of its Service still tells its job's verdict, and is replaced afterwards.
manifests:
  - file: manifests/cluster.yaml
    set:
      spec.enableInTreeAutoscaling: true
      spec.autoscalerOptions: {version: v2}
      spec.headGroupSpec.serviceType: NodePort
      spec.headGroupSpec.template.spec.terminationGracePeriodSeconds: 5
      spec.workerGroupSpecs[small].replicas: 0
  - file: manifests/guest.yaml
    set: {spec.entrypoint: sleep 25, spec.submissionMode: HTTPMode}
steps:
  - await: {object: rayjob/guest, status.jobStatus: RUNNING}
  - killContainer: {of: raycluster/demo, role: head, container: autoscaler}
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": AutoscalerExited}
  - await: {object: rayjob/guest, status.jobStatus: SUCCEEDED, headsCreated: 1, driverRuns: 1, within: 1m}
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True", headsCreated: 2}
