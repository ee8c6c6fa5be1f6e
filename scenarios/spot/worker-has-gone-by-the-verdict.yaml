about: The record of an evicted worker outlives its pod.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.failurePolicy: {rules: [{action: Ignore, onCauses: [Disrupted]}]}
      spec.entrypoint: sh -c 'sleep 40; exit 1'
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - wait: 5s
  - drainNode: {of: rayjob/train, role: worker}
  - await: {object: rayjob/train, "status.attempts[0].cause": Disrupted}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, "status.attempts[1].cause": EntrypointFailed}
