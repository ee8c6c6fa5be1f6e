about: An upgrade that KubeRay began is finished, and meanwhile the old cluster is repaired from the config that Ray echoed.
world:
  images: [{name: "shop:2", pull: 8m}]
manifests: [../manifests/service.yaml]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image: shop:2
        spec.serveConfigV2: "applications: [{name: shop, import_path: 'shop_v2:app'}]"
  - await: {headsCreated: 2}
  - leftByKubeRay: {}
  - startOperator: {}
  - wait: 30s
  - crashHead: {of: rayservice/shop}
  - await: {configsSent: 2, within: 2m}
  - request: {to: rayservice/shop, contains: shop_v1, within: 3m}
  - request: {to: rayservice/shop, contains: shop_v2, within: 10m}
  - expect: {clustersCreated: 2}
