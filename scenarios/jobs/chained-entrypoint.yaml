about: Of "a && b", HTTPMode sends both to Ray, while in K8sJobMode b runs in the submitter, as manifests rely on.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.entrypoint: sleep 5 && exit 3}
  - file: ../manifests/job.yaml
    set: {metadata.name: whole, spec.entrypoint: sleep 5 && exit 3, spec.submissionMode: HTTPMode}
steps:
  - await: {object: rayjob/whole, status.jobStatus: FAILED, status.exitCode: 3}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
