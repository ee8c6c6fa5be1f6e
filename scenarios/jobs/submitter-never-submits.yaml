about: SubmissionFailed means that the submitter gave up and Ray never had the job.
world:
  images: [{name: broken, exitCode: 9}]
manifests:
  - file: ../manifests/job.yaml
    set: {spec.submitterPodTemplate: {spec: {containers: [{name: submit, image: broken}]}}}
steps:
  - await: {object: rayjob/train, status.reason: SubmissionFailed, status.message: {contains: code 9}, driverRuns: 0}
