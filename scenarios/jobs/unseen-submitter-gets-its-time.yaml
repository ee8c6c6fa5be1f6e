about: A submitter that the cache does not show yet may still finish printing the log.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.entrypoint: sleep 3, spec.submissionMode: SidecarMode, spec.shutdownAfterJobFinishes: true}
  - file: ../manifests/job.yaml
    set: {metadata.name: other, spec.entrypoint: sleep 3, spec.shutdownAfterJobFinishes: true}
steps:
  - lagCache: {kind: pod, for: 45s}
  - lagCache: {kind: job, for: 2m}
  - await: {clustersDeleted: 2}
  - expect: {object: job/other, status.succeeded: 1}
