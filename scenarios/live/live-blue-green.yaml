about: A blue/green upgrade loses no request, nor does a second one during which the operator is replaced twice.
manifests: [manifests/code.yaml, manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - startTraffic: {to: rayservice/shop, rate: 20}
  - edit:
      object: rayservice/shop
      set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "rayproject/ray:2.54.0-py311"}
  - await: {pods: {of: rayservice/shop}, "spec.containers[0].image": {contains: py311}, clustersDeleted: 1, rayPods: 1}
  - expect: {requests: {atLeast: 400}, lostRequests: 0}
  - edit:
      object: rayservice/shop
      set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "rayproject/ray:2.54.0"}
  - await: {headsCreated: 3}
  - restartOperator: {}
  - await: {configsSent: 3}
  - restartOperator: {}
  - await: {pods: {of: rayservice/shop}, "spec.containers[0].image": "rayproject/ray:2.54.0", clustersDeleted: 2, rayPods: 1}
  - wait: 3s
  - stopTraffic: {}
  - expect: {requests: {atLeast: 800}, lostRequests: 0, clustersCreated: 3, configsSent: 3}
