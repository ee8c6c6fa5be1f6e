about: A head that takes longer to start than the unhealthy thresholds allow is waited for, and status says for what.
manifests:
  - manifests/code.yaml
  - file: manifests/service.yaml
    set:
      spec.deploymentUnhealthySecondThreshold: 20
      spec.serviceUnhealthySecondThreshold: 20
      spec.rayClusterConfig.headGroupSpec.template.spec.initContainers:
        - {name: download, image: "rayproject/ray:2.54.0", command: [sh, -c, sleep 45]}
steps:
  - await: {object: rayservice/shop, status.reason: InitContainerRunning, status.message: {contains: download}, for: 25s}
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - expect: {clustersCreated: 1, headsCreated: 1, for: 5s}
