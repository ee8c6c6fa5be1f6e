about: With Redis, the workers go on serving while a deleted head is replaced.
manifests:
  - manifests/redis.yaml
  - manifests/code.yaml
  - file: manifests/service.yaml
    set:
      spec.excludeHeadPodFromServeSvc: true
      spec.rayClusterConfig.gcsFaultToleranceOptions.redisAddress: redis:6379
      # Keeps the replica off the head.
      spec.rayClusterConfig.headGroupSpec.rayStartParams: {num-cpus: "0"}
      spec.rayClusterConfig.workerGroupSpecs[small]:
        groupName: small
        replicas: 1
        template:
          spec:
            containers:
              - name: ray
                image: rayproject/ray:2.54.0
                env: [{name: PYTHONPATH, value: /code}]
                resources: {limits: {cpu: "1", memory: 2Gi}}
                volumeMounts: [{name: code, mountPath: /code}]
            volumes: [{name: code, configMap: {name: code}}]
steps:
  - await: {object: rayservice/shop, status.reason: Serving}
  - request: {to: rayservice/shop, contains: hello, within: 30s}
  - startTraffic: {to: rayservice/shop, rate: 20}
  - deletePod: {of: rayservice/shop, role: head}
  - await: {pods: {of: rayservice/shop, role: head}, count: 1, ready: 1, headsCreated: 2}
  - await: {object: rayservice/shop, status.reason: Serving}
  - wait: 15s
  - stopTraffic: {}
  - expect: {requests: {atLeast: 400}, lostRequests: 0, clustersCreated: 1, workersCreated: 1}
