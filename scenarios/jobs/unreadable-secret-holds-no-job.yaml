about: A failed job ends without its log if a Secret of its cluster cannot be read for an hour.
manifests:
  - {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {key: value}}
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: HTTPMode
      spec.entrypoint: sh -c 'echo loading; sleep 10; exit 1'
      spec.rayClusterSpec.headGroupSpec.template.spec.volumes: [{name: keys, secret: {secretName: keys}}]
steps:
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - failCalls: {how: refuse, verb: read, kind: secret, for: 1h}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Failed, status.message: {contains: log is left out}, within: 3m}
