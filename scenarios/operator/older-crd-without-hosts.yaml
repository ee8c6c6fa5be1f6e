about: With KubeRay's CRDs, where numOfHosts may read as zero, the workers stay and a restart writes nothing that matters.
world: {crds: kuberay}
manifests:
  - file: ../manifests/cluster.yaml
    set: {"spec.workerGroupSpecs[cpu].numOfHosts": 0}
  - ../manifests/job.yaml
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - restartOperator: {version: 9.0.0}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}
  - expect: {pods: {of: raycluster/demo, role: worker}, count: 2, podsDeleted: 0, driverRuns: 1}
