about: An edit to the serve Service that KubeRay ignored is reported, and applied at the next edit.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - stopOperator: {}
  - edit: {object: rayservice/shop, set: {spec.serveService.spec.type: NodePort}}
  - leftByKubeRay: {}
  - startOperator: {}
  - await: {object: rayservice/shop, "status.conditions[UpToDate].message": {contains: shop-serve-svc}, within: 10s}
  - expect: {object: service/shop-serve-svc, spec.type: ClusterIP, for: 1m}
  - edit: {object: rayservice/shop, set: {spec.rayClusterDeletionDelaySeconds: 30}}
  - await: {object: service/shop-serve-svc, spec.type: NodePort, within: 10s}
