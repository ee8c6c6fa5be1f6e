about: Pods wait for cert-manager, each gets its address into a certificate, and the keys go with the cluster.
operator: {gates: {RayClusterMTLS: true}}
world: {integrations: absent}
manifests:
  - {file: ../live/manifests/cluster.yaml, set: {spec.tlsOptions.enabled: true}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": DependencyMissing, "status.conditions[Ready].message": {contains: cert-manager.io}}
  - world: {integrations: stalled}
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": CertificatesPending, podsCreated: 0, for: 2m}
  - world: {integrations: installed}
  - await: {pods: {of: raycluster/demo}, ready: 2}
  - edit: {object: raycluster/demo, set: {"spec.workerGroupSpecs[small].replicas": 3}}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {pods: {of: raycluster/demo}, count: 4, ready: 4, headsCreated: 2}
  - expect: {object: secret/ray-worker-secret-demo}
  - delete: raycluster/demo
  - await: {object: secret/ray-worker-secret-demo, exists: false}
  - await: {object: secret/ray-head-secret-demo, exists: false}
