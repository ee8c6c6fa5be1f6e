about: With Forbid a tick waits for the earlier job, and with Replace it takes its place.
operator:
  gates: {RayCronJob: true}
manifests:
  - file: ../manifests/cron.yaml
    set: {spec.concurrencyPolicy: Forbid, spec.jobTemplate.entrypoint: sleep 900}
steps:
  - await: {object: raycronjob/nightly, "status.conditions[Ready].reason": PreviousJobActive, jobsCreated: 1, within: 11m}
  - edit: {object: raycronjob/nightly, set: {spec.concurrencyPolicy: Replace}}
  - await: {jobsCreated: 2, jobs: 1, within: 30s}
  - edit: {object: raycronjob/nightly, set: {spec.suspend: true}}
  - expect: {jobsCreated: 2, for: 11m}
