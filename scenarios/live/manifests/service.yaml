# Needs code.yaml.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: shop
spec:
  rayClusterDeletionDelaySeconds: 10
  serveConfigV2: |
    applications:
      - name: shop
        import_path: shop:app
        deployments: [{name: Shop, user_config: {greeting: hello}}]
  rayClusterConfig:
    rayVersion: 2.54.0
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              env: [{name: PYTHONPATH, value: /code}]
              resources: {limits: {cpu: "1", memory: 3Gi}}
              volumeMounts: [{name: code, mountPath: /code}]
          volumes: [{name: code, configMap: {name: code}}]
