about: The autoscaler may resize either cluster without causing another.
manifests:
  - file: ../manifests/service.yaml
    set: {spec.rayClusterConfig.enableInTreeAutoscaling: true}
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - autoscale: {of: rayservice/shop, to: 2}
  - edit: {object: rayservice/shop, set: {"spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image": "shop:2"}}
  - await: {pods: {of: rayservice/shop/pending, role: head}, ready: 1}
  - autoscale: {of: rayservice/shop/pending, to: 2}
  - await: {clustersDeleted: 1}
  - expect: {object: rayservice/shop/cluster, "spec.workerGroupSpecs[web].replicas": 2, clustersCreated: 2, for: 2m}
