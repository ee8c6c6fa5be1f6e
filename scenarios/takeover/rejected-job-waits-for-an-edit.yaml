about: A finished job that KubeRay put in ValidationFailed is reported, and at the next edit is finished again, not run again.
manifests: [../manifests/job.yaml]
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - leftByKubeRay: {rejected: rayjob/train}
  - startOperator: {}
  - await: {object: rayjob/train, "status.conditions[Running].message": {contains: KubeRay rejected}, within: 10s}
  - expect: {object: rayjob/train, status.jobDeploymentStatus: ValidationFailed, for: 1m}
  - edit: {object: rayjob/train, set: {spec.shutdownAfterJobFinishes: true}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - await: {clusters: 0, driverRuns: 1, within: 10s}
