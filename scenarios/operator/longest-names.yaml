about: With the longest names allowed, the autoscaler's rights and the head's address still lead somewhere.
manifests:
  - file: ../manifests/job.yaml
    set:
      metadata.name: a-job-whose-name-is-forty-seven-characters-long
      spec.rayClusterSpec.enableInTreeAutoscaling: true
      spec.rayClusterSpec.authOptions: {mode: token}
      spec.rayClusterSpec.workerGroupSpecs[0].groupName: a-group-whose-name-is-also-very-long-indeed
steps:
  - await: {object: rayjob/a-job-whose-name-is-forty-seven-characters-long, status.jobStatus: RUNNING}
  - autoscale: {of: rayjob/a-job-whose-name-is-forty-seven-characters-long, to: 2}
  - await: {pods: {of: rayjob/a-job-whose-name-is-forty-seven-characters-long, role: worker}, ready: 2}
