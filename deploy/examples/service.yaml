# A Serve application. An edit of serveConfigV2 applies in place; one of rayClusterConfig moves
# the traffic to a new cluster.
#
#   kubectl wait --for=condition=Serving rayservice/greeter --timeout=10m
#   kubectl port-forward service/greeter-serve-svc 8000
apiVersion: v1
kind: ConfigMap
metadata:
  name: greeter
data:
  greeter.py: |
    from ray import serve

    @serve.deployment
    class Greeter:
        def reconfigure(self, config):
            self.greeting = config["greeting"]

        async def __call__(self, request):
            return self.greeting

    app = Greeter.bind()
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: greeter
spec:
  serveConfigV2: |
    applications:
      - name: greeter
        import_path: greeter:app
        deployments:
          - name: Greeter
            user_config: {greeting: hello}
            ray_actor_options: {num_cpus: 0.1}
  rayClusterConfig:
    rayVersion: 2.54.0
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              env:
                - {name: PYTHONPATH, value: /code}
              resources:
                limits: {cpu: "1", memory: 3Gi}
              volumeMounts:
                - {name: code, mountPath: /code}
          volumes:
            - name: code
              configMap: {name: greeter}
