about: A cluster whose head's node is lost keeps its GPU from a successor that has no Serve config, since the node may return.
world: {nodes: [{name: a, labels: {pool: cpu}}, {name: b, labels: {pool: cpu}}, {name: gpu, gpus: 1}]}
manifests:
  - file: ../manifests/service.yaml
    set:
      "spec.rayClusterConfig.workerGroupSpecs[0].template.spec.containers[0].resources": {limits: {nvidia.com/gpu: 1}}
      spec.rayClusterConfig.headGroupSpec.template.spec.nodeSelector: {pool: cpu}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - partitionNode: {of: rayservice/shop, role: head, for: 3m}
  - edit:
      object: rayservice/shop
      set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "ray:2", spec.serveConfigV2: "applications: ["}
  - wait: 3m
  - request: {to: rayservice/shop, within: 4m}
