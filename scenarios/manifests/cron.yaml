apiVersion: ray.io/v1
kind: RayCronJob
metadata:
  name: nightly
spec:
  schedule: "*/5 * * * *"
  jobTemplate:
    entrypoint: sleep 20
    submissionMode: HTTPMode
    shutdownAfterJobFinishes: true
    rayClusterSpec:
      headGroupSpec:
        template:
          spec:
            containers:
              - {name: ray-head, image: "rayproject/ray:2.54.0"}
