about: A job that succeeds after its suspension was stored, with the operator down, is Complete and does not run again.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submissionMode: HTTPMode}
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - failCalls: {how: crashAfter, verb: updateStatus, kind: rayjob, delay: 5m}
  - edit: {object: rayjob/train, set: {spec.suspend: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspending}
  - edit: {object: rayjob/train, set: {spec.suspend: false}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1}
