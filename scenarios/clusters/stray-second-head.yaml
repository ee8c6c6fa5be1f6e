about: Of two heads the older stays, and the other is deleted.
manifests: [../manifests/cluster.yaml]
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: stray, labels: {ray.io/cluster: demo, ray.io/node-type: head}}
        spec: {containers: [{name: ray, image: ray}]}
  - await: {object: pod/stray, exists: false, within: 1m}
  - expect: {pods: {of: raycluster/demo}, count: 3, ready: 3, podsDeleted: 1}
