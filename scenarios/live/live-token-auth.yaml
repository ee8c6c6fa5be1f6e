about: With token authentication workers join and jobs run, and a submitter with a wrong token is refused.
manifests:
  - {file: manifests/cluster.yaml, set: {spec.authOptions.mode: token}}
  - {file: manifests/guest.yaml, set: {spec.submissionMode: K8sJobMode, spec.entrypoint: sleep 1}}
steps:
  - await: {object: rayjob/guest, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - apply:
      - file: manifests/guest.yaml
        set:
          metadata.name: stranger
          spec.submissionMode: K8sJobMode
          spec.submitterConfig.backoffLimit: 0
          spec.submitterPodTemplate.spec.containers:
            - {name: submitter, image: "rayproject/ray:2.54.0", env: [{name: RAY_AUTH_TOKEN, value: wrong}]}
  - await: {object: rayjob/stranger, status.jobDeploymentStatus: Failed, status.reason: SubmissionFailed, within: 3m}
  - expect: {driverRuns: 1}
