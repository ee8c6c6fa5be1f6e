about: A cluster that waits for both its certificates and a quota names the certificates, which come first.
operator: {gates: {RayClusterMTLS: true}}
world: {integrations: stalled, quota: 0}
manifests:
  - file: ../manifests/cluster.yaml
    set: {spec.tlsOptions.enabled: true}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].reason": CertificatesPending}
