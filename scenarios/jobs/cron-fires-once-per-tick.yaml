about: A tick makes one job, with stale caches and a lost status write.
operator:
  gates: {RayCronJob: true}
manifests: [../manifests/cron.yaml]
steps:
  - await: {object: raycronjob/nightly, "status.conditions[Ready].status": "True"}
  - lagCache: {kind: raycronjob, by: 20s, for: 12m}
  - failCalls: {how: loseReply, verb: updateStatus, kind: raycronjob}
  - await: {jobsCreated: 1}
  - expect: {jobsCreated: 1, for: 290s}
  - await: {jobsCreated: 2, within: 15s}
