about: Workers that always fail are replaced with growing delays, and the cause stays in the status.
world:
  images: [{name: broken, exitCode: 42}]
manifests:
  - file: ../manifests/cluster.yaml
    set:
      spec.workerGroupSpecs[cpu].replicas: 1
      spec.workerGroupSpecs[cpu].template.spec.restartPolicy: Never
      spec.workerGroupSpecs[cpu].template.spec.containers[0].image: broken
steps:
  - wait: 30m
  - expect: {object: raycluster/demo, "status.workerGroups[cpu].lastFailure": {contains: code 42}, workersCreated: {atLeast: 5, atMost: 16}}
