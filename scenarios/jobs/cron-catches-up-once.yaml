about: Of the ticks that an outage missed only the latest runs, and history is trimmed to its limit.
operator:
  gates: {RayCronJob: true}
manifests:
  - file: ../manifests/cron.yaml
    set: {spec.successfulJobsHistoryLimit: 1}
steps:
  - await: {jobsCreated: 1}
  - wait: 2m
  - outage: {for: 59m}
  - wait: 62m
  - expect: {jobsCreated: 2, jobs: 1}
