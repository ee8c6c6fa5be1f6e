about: Deletion rules remove the workers, then the cluster, then the job, each on time across a restart.
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.deletionStrategy.deletionRules:
        - {policy: DeleteWorkers, condition: {jobStatus: SUCCEEDED}}
        - {policy: DeleteCluster, condition: {jobStatus: SUCCEEDED, ttlSeconds: 120}}
        - {policy: DeleteSelf, condition: {jobStatus: SUCCEEDED, ttlSeconds: 240}}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - await: {rayPods: 1, within: 40s}
  - restartOperator: {}
  - expect: {clusters: 1, for: 70s}
  - await: {clusters: 0, jobs: 1, within: 1m}
  - await: {jobs: 0, within: 130s}
