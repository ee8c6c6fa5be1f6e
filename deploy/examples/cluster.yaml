# A head and two workers. An edit of the workers' template replaces them one at a time.
#
#   kubectl wait --for=condition=Ready raycluster/demo --timeout=10m
#   kubectl port-forward service/demo-head-svc 8265
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
spec:
  rayVersion: 2.54.0
  upgradeStrategy:
    type: RollingUpdate
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: "1", memory: 3Gi}
  workerGroupSpecs:
    - groupName: small
      replicas: 2
      minReplicas: 0
      maxReplicas: 10
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "1", memory: 1Gi}
