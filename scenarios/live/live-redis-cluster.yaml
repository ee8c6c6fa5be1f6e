about: With Redis a detached actor outlives the head, the autoscaler goes on working, and the keys go with the cluster.
manifests:
  - manifests/redis.yaml
  - manifests/code.yaml
  - file: manifests/cluster.yaml
    set:
      spec.gcsFaultToleranceOptions.redisAddress: redis:6379
      spec.enableInTreeAutoscaling: true
      spec.workerGroupSpecs[small].minReplicas: 1
      spec.workerGroupSpecs[small].resources: {home: "1"}
      spec.workerGroupSpecs[spare]:
        groupName: spare
        replicas: 0
        minReplicas: 0
        maxReplicas: 1
        resources: {slot: "1"}
        template: {spec: {containers: [{name: ray, image: "rayproject/ray:2.54.0", resources: {limits: {cpu: "1", memory: 1Gi}}}]}}
  - {file: manifests/guest.yaml, set: {metadata.name: remember, spec.entrypoint: python /code/remember.py}}
steps:
  - await: {object: rayjob/remember, status.jobStatus: SUCCEEDED, redisNamespaces: 1}
  - deletePod: {of: raycluster/demo, role: head}
  - await: {pods: {of: raycluster/demo, role: head}, count: 1, ready: 1, headsCreated: 2}
  - apply:
      - {file: manifests/guest.yaml, set: {metadata.name: recall, spec.entrypoint: python /code/recall.py}}
      - {file: manifests/guest.yaml, set: {metadata.name: grow, spec.entrypoint: sleep 1, spec.entrypointResources: '{"slot": 1}'}}
  # The worker has outlived the head, and Ray could fail a job that it is asked to place before it has reconnected.
  - await: {object: rayjob/recall, "status.conditions[Running].reason": WorkersReconnecting, within: 30s}
  - await: {object: rayjob/recall, status.jobStatus: SUCCEEDED, within: 3m}
  - await: {object: rayjob/grow, status.jobStatus: SUCCEEDED, workersCreated: 2, within: 5m}
  - delete: raycluster/demo
  - await: {object: raycluster/demo, exists: false, within: 5m}
  - expect: {redisNamespaces: 0, events.ForceDeletedStuckCluster: 0}
