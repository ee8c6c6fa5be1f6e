about: A group is appended in place, and the replicas that the autoscaler set stay.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.enableInTreeAutoscaling: true}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - autoscale: {of: rayservice/shop, to: 2}
  - await: {workersCreated: 2}
  - edit:
      object: rayservice/shop
      set:
        spec.rayClusterConfig.workerGroupSpecs[batch]: {groupName: batch, replicas: 1, template: {spec: {containers: [{name: ray, image: "shop:1"}]}}}
  - await: {object: rayservice/shop/cluster, "spec.workerGroupSpecs[batch].replicas": 1, "spec.workerGroupSpecs[web].replicas": 2, within: 10s}
  - expect: {clustersCreated: 1, podsDeleted: 0, for: 1m}
