# Fuzzes the operator in the simulator, with a part of the seeds in each pod. It touches nothing in the cluster.
# `make simrun-image` builds the image. Once the Job has ended:
#
#   kubectl logs --selector job-name=simrun-fuzz --tail -1 | simrun merge
apiVersion: batch/v1
kind: Job
metadata:
  name: simrun-fuzz
spec:
  completionMode: Indexed
  # Both must be the same as --parts.
  completions: 2
  parallelism: 2
  # A violation would only be found again. The other parts go on.
  backoffLimitPerIndex: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: simrun
          image: raykeeper/simrun:0.1.0
          imagePullPolicy: IfNotPresent
          args: [fuzz, --runs=2000, --require-coverage, --parts=2, --part=$(JOB_COMPLETION_INDEX)]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
