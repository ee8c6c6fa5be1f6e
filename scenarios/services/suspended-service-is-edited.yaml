about: The conditions of a suspended service follow an edit. kubectl wait ignores those of an earlier generation.
manifests: [../manifests/service.yaml]
steps:
  - edit: {object: rayservice/shop, set: {spec.suspend: true}}
  - await: {object: rayservice/shop, "status.conditions[Suspended].status": "True"}
  - edit: {object: rayservice/shop, set: {spec.rayClusterDeletionDelaySeconds: 5}}
  - await: {object: rayservice/shop, "status.conditions[Suspended].observedGeneration": 3, within: 10s}
