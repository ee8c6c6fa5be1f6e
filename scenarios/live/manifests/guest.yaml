# A job on the cluster of cluster.yaml.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: guest
spec:
  entrypoint: sleep 600
  submissionMode: HTTPMode
  clusterSelector: {ray.io/cluster: demo}
