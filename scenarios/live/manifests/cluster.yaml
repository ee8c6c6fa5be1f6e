apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
spec:
  rayVersion: 2.54.0
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources: {limits: {cpu: "1", memory: 3Gi}}
            # The scripts of code.yaml, where a scenario has it.
            volumeMounts: [{name: code, mountPath: /code}]
        volumes: [{name: code, configMap: {name: code, optional: true}}]
  workerGroupSpecs:
    - groupName: small
      replicas: 1
      minReplicas: 0
      maxReplicas: 3
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources: {limits: {cpu: "1", memory: 1Gi}}
