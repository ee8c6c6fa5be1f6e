about: Jobs that arrive just as a head has recovered from Redis wait until its workers can have reconnected, and then run.
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {pods: {of: raycluster/demo, role: head}, count: 1, ready: 1, headsCreated: 2}
  - apply:
      - {file: ../manifests/shared-job.yaml, set: {metadata.name: direct, spec.entrypoint: sleep 1, spec.submissionMode: HTTPMode}}
      - {file: ../manifests/shared-job.yaml, set: {metadata.name: by-pod, spec.entrypoint: sleep 1, spec.submissionMode: K8sJobMode}}
  - await: {object: rayjob/direct, "status.conditions[Running].reason": WorkersReconnecting, within: 10s}
  - await: {object: rayjob/direct, status.jobStatus: SUCCEEDED, within: 70s}
  - await: {object: rayjob/by-pod, status.jobStatus: SUCCEEDED, driverRuns: 2, within: 30s}
