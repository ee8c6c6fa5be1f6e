about: A job that failed validation starts once its spec is corrected.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.runtimeEnvYAML: "- not a mapping"}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: ValidationFailed, status.message: {contains: runtimeEnvYAML}}
  - edit: {object: rayjob/train, set: {spec.runtimeEnvYAML: "pip: [numpy]"}}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
