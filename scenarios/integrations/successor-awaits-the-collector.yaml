about: A job's next cluster gets its head soon after the garbage collector has removed the last one's Issuers.
seed: 699
operator: {gates: {RayClusterMTLS: true}}
manifests:
  - {apiVersion: v1, kind: Secret, metadata: {name: mine}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: mine}}
  - apiVersion: ray.io/v1
    kind: RayJob
    metadata: {name: t}
    spec:
      entrypoint: sleep 3
      rayClusterSpec:
        rayVersion: 2.52.0
        authOptions: {mode: token, secretName: mine}
        enableInTreeAutoscaling: true
        gcsFaultToleranceOptions: {}
        tlsOptions: {enabled: true}
        headGroupSpec: {template: {spec: {serviceAccountName: mine, containers: [{name: ray, image: "ray:1"}]}}}
        workerGroupSpecs:
          - {groupName: a, numOfHosts: 2, template: {spec: {containers: [{name: ray, image: "ray:1"}]}}}
steps:
  - wait: 1m
  - delete: rayjob/t/cluster
  - wait: 5m20s
  - expect: {headsCreated: 2}
