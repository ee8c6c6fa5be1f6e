# Runs a script on a cluster of its own, tries once more if that fails, and removes the cluster.
#
#   kubectl wait --for=condition=Complete rayjob/squares --timeout=10m
#   kubectl logs job/squares
apiVersion: v1
kind: ConfigMap
metadata:
  name: squares
data:
  squares.py: |
    import ray

    @ray.remote
    def square(n):
        return n * n

    print("The sum is", sum(ray.get([square.remote(n) for n in range(100)])))
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: squares
spec:
  entrypoint: python /code/squares.py
  backoffLimit: 1
  activeDeadlineSeconds: 1800
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: 2.54.0
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "1", memory: 3Gi}
              volumeMounts:
                - {name: code, mountPath: /code}
          volumes:
            - name: code
              configMap: {name: squares}
