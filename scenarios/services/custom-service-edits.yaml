about: Edits to the serve Service take effect, a new name included.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit: {object: rayservice/shop, set: {spec.serveService: {metadata: {name: front, annotations: {team: web}}, spec: {type: NodePort}}}}
  - await: {object: service/front, spec.type: NodePort, metadata.annotations.team: web, within: 10s}
  - await: {object: service/shop-serve-svc, exists: false, within: 10s}
  - request: {to: rayservice/shop, contains: shop_v1, within: 10s}
