apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: train
spec:
  entrypoint: sleep 600
  rayClusterSpec:
    rayVersion: 2.54.0
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources: {limits: {cpu: "1", memory: 3Gi}}
