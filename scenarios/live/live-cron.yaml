about: A cron job fires once for each tick, also when the operator restarts just after one.
operator:
  gates: {RayCronJob: true}
manifests:
  - {file: manifests/cluster.yaml, set: {spec.workerGroupSpecs: null}}
  - manifests/cronjob.yaml
steps:
  - await: {jobsCreated: 1, within: 70s}
  - restartOperator: {}
  - expect: {jobsCreated: 1, for: 15s}
  - await: {jobsCreated: 2, within: 70s}
  - expect: {jobsCreated: 2, for: 40s}
  - edit: {object: raycronjob/report, set: {spec.suspend: true}}
  - await: {jobsCreated: 2, driverRuns: 2, within: 2m}
