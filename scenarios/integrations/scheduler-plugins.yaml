about: With scheduler-plugins a job's cluster is scheduled as a gang, and a cluster that has shrunk can still replace its head.
operator: {batchScheduler: scheduler-plugins}
manifests:
  - file: ../live/manifests/cluster.yaml
    set: {metadata.labels: {ray.io/gang-scheduling-enabled: "true"}, "spec.workerGroupSpecs[small].replicas": 3}
  - {file: ../live/manifests/job.yaml, set: {metadata.labels: {ray.io/gang-scheduling-enabled: "true"}, spec.entrypoint: sleep 5}}
steps:
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete}
  - await: {pods: {of: raycluster/demo}, ready: 4, "metadata.labels[scheduling.x-k8s.io/pod-group]": demo}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[small].replicas": 0}}
  - await: {object: coschedulingpodgroup/demo, spec.minMember: 1}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {pods: {of: raycluster/demo}, count: 1, ready: 1, headsCreated: 3}
