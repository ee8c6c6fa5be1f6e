about: A cluster that is deleted before a relisting cache has shown it is made again, although no event tells of either.
manifests: [../manifests/service.yaml]
steps:
  - lagCache: {kind: raycluster, for: 20s, relist: true}
  - wait: 6s
  - delete: rayservice/shop/pending
  - await: {object: rayservice/shop, status.reason: Serving, within: 3m}
