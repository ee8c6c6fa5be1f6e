about: While the cache still shows a deleted cluster, its pods are not made again.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {podsCreated: 3}
  - lagCache: {kind: raycluster, for: 2m}
  - delete: raycluster/demo
  - expect: {podsCreated: 3, for: 3m}
