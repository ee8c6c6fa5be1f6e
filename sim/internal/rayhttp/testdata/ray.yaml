# A real head for the contract suite. See contract_test.go.
apiVersion: v1
kind: ConfigMap
metadata:
  name: contract
data:
  shop.py: |
    from ray import serve

    @serve.deployment(ray_actor_options={"num_cpus": 0})
    class Shop:
        pass

    app = Shop.bind()
  broken.py: |
    from ray import serve

    @serve.deployment(ray_actor_options={"num_cpus": 0})
    class Shop:
        def __init__(self):
            raise RuntimeError("broken")

    app = Shop.bind()
---
apiVersion: v1
kind: Secret
metadata:
  name: contract
stringData: {auth_token: contract-token}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: contract
spec:
  rayVersion: 2.54.0
  authOptions: {mode: token, secretName: contract}
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            env: [{name: PYTHONPATH, value: /code}]
            resources: {limits: {cpu: "1", memory: 3Gi}}
            volumeMounts: [{name: code, mountPath: /code}]
        volumes: [{name: code, configMap: {name: contract}}]
