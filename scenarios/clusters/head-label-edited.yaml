about: The head Service selects the live head, before and after an edit to the label that it selects on.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - edit: {object: raycluster/demo, set: {"spec.headGroupSpec.template.metadata.labels[app.kubernetes.io/name]": mine}}
  - expect: {object: service/demo-head-svc, "spec.selector[app.kubernetes.io/name]": kuberay, for: 30s}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {object: service/demo-head-svc, "spec.selector[app.kubernetes.io/name]": mine, within: 1m}
  - await: {pods: {of: raycluster/demo}, ready: 3, headsCreated: 2}
