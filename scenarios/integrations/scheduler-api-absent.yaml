about: Without the scheduler's API a cluster and a job say what they lack, and start once it is installed.
operator: {batchScheduler: volcano}
world: {integrations: absent}
manifests:
  - ../live/manifests/cluster.yaml
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": DependencyMissing, "status.conditions[Ready].message": {contains: scheduling.volcano.sh}}
  - expect: {podsCreated: 0, for: 5m}
  - apply: [{file: ../live/manifests/job.yaml, set: {spec.entrypoint: sleep 5}}]
  - await: {object: rayjob/train, "status.conditions[Running].reason": DependencyMissing, for: 5m}
  - world: {integrations: installed}
  - await: {object: raycluster/demo, status.state: ready}
  - await: {object: rayjob/train, status.jobDeploymentStatus: Complete}
