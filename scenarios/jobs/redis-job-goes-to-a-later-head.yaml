about: A job that is submitted to a later head than the recorded one is known to have died with it, and is retried.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: HTTPMode
      spec.backoffLimit: 1
      spec.entrypoint: sleep 40
      spec.rayClusterSpec.gcsFaultToleranceOptions: {redisAddress: "redis:6379"}
      # Ray then takes the job well before the head is ready, and could be put on record.
      spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].readinessProbe: {tcpSocket: {port: 8265}, initialDelaySeconds: 40}
steps:
  - wait: 3s
  - failCalls: {how: crashAfter, verb: patch, kind: rayjob, delay: 70s}
  - wait: 1m
  - evictPod: {of: rayjob/train, role: head}
  - await: {driverRuns: 1}
  - evictPod: {of: rayjob/train, role: head}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, driverRuns: 2}
