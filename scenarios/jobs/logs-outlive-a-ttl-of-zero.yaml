about: With a TTL of zero the cluster goes only after the submitter has printed the log.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.shutdownAfterJobFinishes: true}
steps:
  - await: {clustersDeleted: 1}
  - expect: {object: job/train, status.succeeded: 1, submittersCreated: 1}
