about: The operator's ServiceAccount is made again for a head that still uses it, although the spec now names another.
manifests:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: mine}}
  - {file: ../manifests/cluster.yaml, set: {spec.enableInTreeAutoscaling: true}}
steps:
  - await: {object: raycluster/demo, status.state: ready}
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.template.spec.serviceAccountName: mine}}
  - wait: 5s
  - delete: serviceaccount/demo
  - await: {object: serviceaccount/demo, exists: true, within: 10s}
