about: On OpenShift the dashboard gets a Route, which keeps the host that it was given, and goes when it is switched off.
operator: {openShift: true}
manifests:
  - {file: ../live/manifests/cluster.yaml, set: {spec.headGroupSpec.enableIngress: true}}
steps:
  - await: {object: route/demo-head-route, spec.to.name: demo-head-svc}
  - edit: {object: route/demo-head-route, set: {spec.host: demo.apps.example}}
  - edit: {object: raycluster/demo, set: {"metadata.annotations[haproxy.router.openshift.io/timeout]": 5m}}
  - await: {object: route/demo-head-route, spec.host: demo.apps.example, "metadata.annotations[haproxy.router.openshift.io/timeout]": 5m}
  - expect: {object: ingress/demo-head-ingress, exists: false}
  - edit: {object: raycluster/demo, set: {spec.headGroupSpec.enableIngress: false}}
  - await: {object: route/demo-head-route, exists: false}
