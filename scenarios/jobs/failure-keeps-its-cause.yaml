about: Each failed attempt keeps its exit code after its cluster has gone, and the attempts stay within the budget.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.entrypoint: sh -c 'sleep 5; exit 3', spec.backoffLimit: 2, spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, "status.conditions[Failed].status": "True", clusters: 0}
  - expect: {object: rayjob/train, status.failed: 3, status.exitCode: 3, "status.attempts[0].exitCode": 3, "status.attempts[2].reason": AppFailed, driverRuns: 3}
