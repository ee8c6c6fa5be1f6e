about: Network policies follow the spec, and one of the user's that has the same name is left alone.
operator: {gates: {RayClusterNetworkPolicy: true}}
manifests:
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: demo-head}, spec: {policyTypes: [Egress]}}
  - {file: ../live/manifests/cluster.yaml, set: {spec.networkPolicy.mode: DenyAll}}
steps:
  - await: {object: raycluster/demo, status.state: ready, "status.conditions[UpToDate].reason": NameTaken, events.NetworkPolicyNameCollision: {atLeast: 1}}
  - expect: {object: networkpolicy/demo-head, spec.policyTypes: '["Egress"]'}
  - expect: {object: networkpolicy/demo-workers-small, spec.policyTypes: '["Ingress","Egress"]'}
  - delete: networkpolicy/demo-head
  - edit: {object: raycluster/demo, set: {spec.networkPolicy.mode: DenyAllIngress}}
  - await: {object: networkpolicy/demo-head, spec.policyTypes: '["Ingress"]'}
  - await: {object: networkpolicy/demo-workers-small, spec.policyTypes: '["Ingress"]'}
  - edit: {object: raycluster/demo, set: {spec.networkPolicy: null}}
  - await: {object: networkpolicy/demo-workers-small, exists: false}
  - await: {object: networkpolicy/demo-head, exists: false, podsDeleted: 0}
