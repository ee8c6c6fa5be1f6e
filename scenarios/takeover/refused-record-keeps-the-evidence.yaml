about: Only KubeRay's status shows that a sidecar's head has run. It is kept until that is recorded, so no second head is made.
world:
  images: [{name: "slow:1", pull: 10m}]
manifests:
  - file: ../manifests/job.yaml
    set:
      spec.submissionMode: SidecarMode
      spec.rayClusterSpec.workerGroupSpecs[0].template.spec.containers[0].image: slow:1
steps:
  - await: {driverRuns: 1}
  - leftByKubeRay: {}
  - deletePod: {of: rayjob/train, role: head}
  - wait: 1m
  - failCalls: {how: refuse, verb: read, kind: pod, for: 10s}
  - failCalls: {how: refuse, verb: patch, kind: raycluster, for: 30s}
  - startOperator: {}
  - await: {object: rayjob/train, "status.conditions[Failed].reason": HeadLost, within: 3m}
  - expect: {headsCreated: 1, driverRuns: 1, for: 1m}
