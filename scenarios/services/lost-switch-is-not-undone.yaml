about: A switch whose reply is lost stays, although the status still names the old cluster.
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - breakServe: {of: rayservice/shop}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - failCalls: {how: loseReply, verb: update, kind: service}
  - await: {object: rayservice/shop, status.reason: Serving, clustersDeleted: 1}
