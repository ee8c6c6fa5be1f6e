# Runs on the cluster of cluster.yaml.
apiVersion: ray.io/v1
kind: RayCronJob
metadata:
  name: report
spec:
  schedule: "* * * * *"
  jobTemplate:
    entrypoint: sleep 1
    submissionMode: HTTPMode
    clusterSelector: {ray.io/cluster: demo}
