about: Objects that lack what they need are reported, and affect no other.
manifests:
  - {apiVersion: ray.io/v1, kind: RayJob, metadata: {name: empty}, spec: {}}
  - {apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: hollow}, spec: {headGroupSpec: {template: {spec: {containers: []}}}}}
  - file: ../manifests/cluster.yaml
    set: {"spec.headGroupSpec.template.spec.containers[0].resources": {limits: {cpu: 1}}}
steps:
  - await: {object: raycluster/demo, "status.conditions[Ready].status": "True"}
  - expect: {object: rayjob/empty, status.jobDeploymentStatus: ValidationFailed, status.message: {contains: rayClusterSpec}}
  - expect: {object: raycluster/hollow, "status.conditions[Ready].reason": ValidationFailed}
