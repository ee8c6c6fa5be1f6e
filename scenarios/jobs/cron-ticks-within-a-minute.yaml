about: Ticks that share a minute each get their job.
operator: {gates: {RayCronJob: true}}
manifests:
  - file: ../manifests/cron.yaml
    set: {spec.schedule: "@every 20s"}
steps:
  - wait: 70s
  - expect: {jobsCreated: 3}
