about: kubectl replace drops the record of a cluster that has never had a Serve config, just as it has to change flavor.
world: {images: [{name: shop, pull: 2m}], cacheLag: 400ms}
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.suspend: true}
steps:
  - admit: rayservice/shop
  - wait: 20s
  - lagCache: {kind: raycluster, for: 3s}
  - preempt: rayservice/shop
  - world: {flavor: spot}
  - admit: rayservice/shop
  - replace: rayservice/shop/cluster
  - await: {object: rayservice/shop, status.reason: Serving}
  - expect: {pods: {of: rayservice/shop}, "spec.nodeSelector[queue.example.com/flavor]": spot}
