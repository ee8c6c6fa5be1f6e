about: In SidecarMode a job succeeds, fails or is stopped as Ray says, runs once, and has its cluster removed.
manifests:
  - file: manifests/job.yaml
    set: {spec.submissionMode: SidecarMode, spec.entrypoint: sleep 2, spec.shutdownAfterJobFinishes: true}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - await: {clusters: 0, rayPods: 0, driverRuns: 1, within: 1m}
  - apply:
      - file: manifests/job.yaml
        set:
          metadata.name: faulty
          spec.submissionMode: SidecarMode
          spec.entrypoint: python -c "import sys, time; time.sleep(2); sys.exit(3)"
          spec.shutdownAfterJobFinishes: true
  - await: {object: rayjob/faulty, status.jobDeploymentStatus: Failed, status.jobStatus: FAILED, status.reason: AppFailed, status.exitCode: 3}
  - apply:
      - file: manifests/job.yaml
        set: {metadata.name: endless, spec.submissionMode: SidecarMode, spec.shutdownAfterJobFinishes: true}
  - await: {object: rayjob/endless, status.jobStatus: RUNNING}
  - stopJob: rayjob/endless
  - await: {object: rayjob/endless, status.jobDeploymentStatus: Complete, status.jobStatus: STOPPED, within: 2m}
  - await: {clusters: 0, rayPods: 0, headsCreated: 3, driverRuns: 3, within: 1m}
