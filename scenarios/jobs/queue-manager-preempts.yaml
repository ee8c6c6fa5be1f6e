about: A job is Suspended only once its pods have gone, and its next cluster has what the queue manager added.
manifests:
  - file: ../manifests/job.yaml
    set: {spec.suspend: true}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended, clustersCreated: 0}
  - admit: rayjob/train
  - await: {object: rayjob/train, status.jobStatus: RUNNING}
  - expect: {pods: {of: rayjob/train}, spec.nodeSelector: {absent: false}}
  - preempt: rayjob/train
  - await: {object: rayjob/train, status.jobDeploymentStatus: Suspended}
  - expect: {rayPods: 0, clusters: 0}
  - admit: rayjob/train
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
