about: A minute in which every request to the API server is lost changes no verdict.
manifests: [../manifests/job.yaml]
steps:
  - await: {submittersCreated: 1}
  - failCalls: {how: drop, verb: api, for: 1m}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {driverRuns: 1}
