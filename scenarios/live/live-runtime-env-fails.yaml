about: A job whose working_dir cannot be fetched fails with a cause of its own, and never runs its entrypoint.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: HTTPMode, spec.runtimeEnvYAML: "working_dir: https://files.invalid/code.zip"}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed}
  - expect: {object: rayjob/train, "status.attempts[0].cause": RuntimeEnvFailed}
