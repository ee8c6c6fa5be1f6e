# A cluster that has workers only while Ray has work for them, and that demands a token.
#
#   kubectl get secret elastic --output 'go-template={{.data.auth_token | base64decode}}'
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: elastic
spec:
  rayVersion: 2.54.0
  authOptions:
    mode: token
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2
    idleTimeoutSeconds: 60
  headGroupSpec:
    # Keeps tasks and actors off the head.
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: "1", memory: 3Gi}
  workerGroupSpecs:
    - groupName: small
      replicas: 0
      minReplicas: 0
      maxReplicas: 10
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "1", memory: 1Gi}
