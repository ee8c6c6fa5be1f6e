# Settings that a CRD accepts and the operator has to refuse, each just beyond one rule. Paths are as in options.yaml.

nodes:
  - NODE.template.spec.containers: []
  - {NODE.resources: {CPU: "1"}, NODE.rayStartParams.num-cpus: "1"}
  - {NODE.resources: {CPU: "1"}, NODE.rayStartParams.resources: "'{}'"}
  - {NODE.resources: {CPU: "1"}, NODE.rayStartParams.memory: "1"}
  - NODE.rayStartParams.labels: a=b
  - NODE.labels: {"no key": a}
  - NODE.labels: {a: no value}
  - {NODE.labels: {a: b}, CLUSTER.rayVersion: 2.44.1}
  - HEAD.headService.metadata.name: 1st
  - {"META.annotations[ray.io/enable-serve-service]": "true", "HEAD.template.spec.containers[0].ports": [{name: server, containerPort: 8000}, {name: dashboard, containerPort: 8265}]}
groups:
  - {GROUP.minReplicas: 2, GROUP.maxReplicas: 1}
  - GROUP.minReplicas: -1
  - GROUP.maxReplicas: -1
  - {GROUP.suspend: true, CLUSTER.enableInTreeAutoscaling: true}
  - GROUP.idleTimeoutSeconds: -1
  - {GROUP.idleTimeoutSeconds: 5, CLUSTER.autoscalerOptions.version: v1}
  - {GROUP.idleTimeoutSeconds: 5, CLUSTER.autoscalerOptions: null, CLUSTER.rayVersion: 2.47.1}
  - {GROUP.priority: 1, CLUSTER.rayVersion: 2.55.1}
  - CLUSTER.workerGroupSpecs[long]:
      {groupName: a-name-of-fifty-eight-characters-which-is-just-one-too-big, numOfHosts: 2, template: {spec: {containers: [{name: ray, image: "ray:1"}]}}}
  - GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['rack']"}}}]
  - {GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}], GROUP.labels: {zone: a}}
  - {GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}], GROUP.rayStartParams.labels-file: f}
  - GROUP.labelRefs:
      - {name: where, valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}
      - {name: where, valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}
  - {GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}], CLUSTER.rayVersion: 2.44.1}
  - GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}]
    GROUP.template.spec.containers[0].args: [ray start --block]
autoscaler:
  - CLUSTER.autoscalerOptions.idleTimeoutSeconds: -1
  - CLUSTER.autoscalerOptions.env: [{name: KUBERAY_GEN_AUTOSCALER_START_CMD, value: a}]
  - {CLUSTER.enableInTreeAutoscaling: false, "HEAD.template.spec.containers[0].env": [{name: RAY_enable_autoscaler_v2, value: "True"}]}
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.version: v1,
     "HEAD.template.spec.containers[0].env": [{name: RAY_enable_autoscaler_v2, value: "0"}]}
  - {CLUSTER.enableInTreeAutoscaling: true, HEAD.rayStartParams.port: "6380"}
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.version: v2, CLUSTER.rayVersion: 2.55.1, NODE.template.spec.restartPolicy: OnFailure}
  - JOB.rayClusterSpec.idleSuspend: true
strategies:
  - ALONE.upgradeStrategy: {type: Recreate, rollingUpdate: {maxUnavailable: 1}}
  - ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0%}}
  - ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 101%}}
  - {ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}, ALONE.enableInTreeAutoscaling: true}
  - {ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1%}}, "META.labels[ray.io/gang-scheduling-enabled]": "true"}
  - {ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}, "META.labels[kueue.x-k8s.io/queue-name]": team}
  - SERVICE.rayClusterConfig.upgradeStrategy.type: None
storage:
  - HEAD.rayStartParams.redis-username: ray
  - {CLUSTER.gcsFaultToleranceOptions: null, "HEAD.template.spec.containers[0].env": [{name: RAY_REDIS_ADDRESS, value: redis}]}
  - {CLUSTER.gcsFaultToleranceOptions.redisAddress: redis, "META.annotations[ray.io/external-storage-namespace]": fixed}
  - {CLUSTER.gcsFaultToleranceOptions.redisAddress: redis, HEAD.rayStartParams.redis-password: pw}
  - {CLUSTER.gcsFaultToleranceOptions: {redisAddress: redis, redisUsername: {value: ray}}, CLUSTER.rayVersion: 2.40.0}
  - CLUSTER.gcsFaultToleranceOptions: {redisAddress: redis, storage: {}}
  - CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb, externalStorageNamespace: fixed}
  - CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb, activePassiveHeadOptions: {enabled: true}}
  - CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: mine, size: 1Gi}}
  - {CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb}, "HEAD.template.spec.containers[0].volumeMounts": [{name: own, mountPath: /data/gcs/}]}
security:
  - {CLUSTER.authOptions.mode: token, CLUSTER.rayVersion: 2.51.1}
  - {CLUSTER.authOptions.mode: token, CLUSTER.rayVersion: null}
  - CLUSTER.authOptions: {mode: token, secretName: No Name}
  - {CLUSTER.authOptions: {mode: token, enableK8sTokenAuth: true}, CLUSTER.rayVersion: 2.54.0}
  - {CLUSTER.authOptions: {mode: token, enableK8sTokenAuth: true, secretName: mine}, CLUSTER.rayVersion: 2.55.0}
  - {JOB.rayClusterSpec.authOptions: {mode: token, enableK8sTokenAuth: true}, CLUSTER.rayVersion: 2.55.0}
  - {CLUSTER.tlsOptions.enabled: true, RAY.env: [{name: RAY_TLS_CA_CERT, value: /ca}]}
  - {CLUSTER.tlsOptions.enabled: true, CLUSTER.autoscalerOptions.volumeMounts: [{name: own, mountPath: /etc/ray/tls}]}
  - CLUSTER.networkPolicy: {mode: DenyAllEgress, head: {ingressRules: [{}]}}
  - CLUSTER.networkPolicy: {mode: DenyAllIngress, workerGroups: [{groupName: a, egressRules: [{}]}]}
  - CLUSTER.networkPolicy: {mode: DenyAllEgress, worker: {ingressRules: [{}]}}
  - CLUSTER.networkPolicy.workerGroups: [{groupName: nobody}]
collector:
  - CLUSTER.historyServerOptions: {}
  - CLUSTER.historyServerOptions.collectorOptions.env: [{name: STORAGE_BACKEND, value: s3}, {name: S3_REGION}]
  - CLUSTER.historyServerOptions.collectorOptions.env: [{name: STORAGE_BACKEND, value: oci}, {name: RAY_ROLE, value: Head}]
  - CLUSTER.historyServerOptions.collectorOptions.env:
      [{name: STORAGE_BACKEND, value: aliyunoss}, {name: OSS_BUCKET, value: a}, {name: OSS_REGION, value: a}]
  - CLUSTER.historyServerOptions.collectorOptions.env:
      [{name: STORAGE_BACKEND, value: azureblob}, {name: AZURE_STORAGE_AUTH_MODE, value: default}, {name: AZURE_STORAGE_CONNECTION_STRING, value: a}]
jobs:
  - JOB.runtimeEnvYAML: "- no mapping"
  - JOB.backoffLimit: -1
  - JOB.activeDeadlineSeconds: 0
  - JOB.preRunningDeadlineSeconds: 0
  - JOB.jobId: a/b
  - {JOB.entrypointResources: '{"disk": "much"}', JOB.submitterPodTemplate: null}
  - {JOB.ttlSecondsAfterFinished: 1, JOB.shutdownAfterJobFinishes: false}
  - JOB.ttlSecondsAfterFinished: -1
newJobs:
  - {JOB.clusterSelector: {ray.io/cluster: absent}, JOB.backoffLimit: 1}
  - {JOB.clusterSelector: {ray.io/cluster: absent}, JOB.submissionMode: SidecarMode}
  - JOB.clusterSelector: {name: absent}
  - JOB.rayClusterSpec: null
  - JOB.submissionMode: Other
  - {JOB.submissionMode: InteractiveMode, JOB.failurePolicy: {rules: [{action: Ignore, onCauses: [HeadLost]}]}}
  - {JOB.submissionMode: InteractiveMode, JOB.backoffLimit: 1}
  - {JOB.submissionMode: SidecarMode, JOB.submitterConfig: {}}
  - {JOB.submissionMode: SidecarMode, HEAD.template.spec.restartPolicy: Always}
  - {JOB.submissionMode: K8sJobMode, JOB.submitterConfig.backoffLimit: -1}
  - {JOB.submissionMode: K8sJobMode, JOB.submitterPodTemplate: {}}
cleanup:
  - JOB.deletionStrategy: {onSuccess: {policy: DeleteSelf}}
  - {JOB.deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteNone}}, JOB.shutdownAfterJobFinishes: true}
  - {JOB.deletionStrategy: {onSuccess: {policy: DeleteWorkers}, onFailure: {policy: DeleteSelf}}, CLUSTER.enableInTreeAutoscaling: true}
  - {JOB.deletionStrategy: {deletionRules: [{policy: DeleteSelf, condition: {jobStatus: FAILED}}]}, JOB.shutdownAfterJobFinishes: true}
  - JOB.deletionStrategy: {deletionRules: [{policy: DeleteSelf, condition: {}}]}
  - JOB.deletionStrategy:
      deletionRules: [{policy: DeleteSelf, condition: {jobStatus: FAILED}}, {policy: DeleteSelf, condition: {jobStatus: FAILED, ttlSeconds: 5}}]
  - JOB.deletionStrategy:
      deletionRules: [{policy: DeleteSelf, condition: {jobStatus: FAILED}}, {policy: DeleteWorkers, condition: {jobStatus: FAILED, ttlSeconds: 1}}]
services:
  - SERVICE.rayClusterDeletionDelaySeconds: -1
  - SERVICE.rayClusterConfig.headGroupSpec.headService.metadata.name: entrance
  - SERVICE.upgradeStrategy.type: Other
  - SERVICE.rayClusterConfig.headGroupSpec.template.spec.containers[0].ports: [{name: dashboard, containerPort: 8265}]
  - {SERVICE.suspend: false, "META.annotations[ray.io/initializing-timeout]": "0"}
  - SERVICE.upgradeStrategy:
      {type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 3, stepSizePercent: 50}}
    CLUSTER.enableInTreeAutoscaling: false
  - SERVICE.upgradeStrategy:
      {type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 0, stepSizePercent: 50}}
    CLUSTER.enableInTreeAutoscaling: true
  - SERVICE.upgradeStrategy:
      type: NewClusterWithIncrementalUpgrade
      clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 3, stepSizePercent: 51, maxSurgePercent: 50}
    CLUSTER.enableInTreeAutoscaling: true
  - SERVICE.upgradeStrategy:
      {type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 3, stepSizePercent: 0}}
    CLUSTER.enableInTreeAutoscaling: true
  - SERVICE.upgradeStrategy: {type: Recreate, autoPromotionEnabled: false}
  - SERVICE.upgradeStrategy: {type: None, progressDeadlineSeconds: 60, progressDeadlineAbort: true}
  - SERVICE.upgradeStrategy: {progressDeadlineAbort: true}
  - SERVICE.upgradeStrategy:
      {type: NewCluster, clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 3, stepSizePercent: 10, canaryTrafficPercent: 10}}
  - SERVICE.upgradeStrategy:
      type: NewClusterWithIncrementalUpgrade
      clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 3, stepSizePercent: 10, maxSurgePercent: 0}
    CLUSTER.enableInTreeAutoscaling: true
  - SERVICE.upgradeStrategy:
      type: NewClusterWithIncrementalUpgrade
      progressDeadlineSeconds: 30
      clusterUpgradeOptions: {gatewayClassName: edge, intervalSeconds: 30, stepSizePercent: 10}
    CLUSTER.enableInTreeAutoscaling: true
cronJobs:
  - CRON.schedule: often
  - CRON.schedule: 0 0 31 2 *
  - CRON.schedule: CRON_TZ=UTC * * * * *
  - CRON.timeZone: Local
  - CRON.timeZone: Mars/Olympus
  - {CRON.jobTemplate.clusterSelector: {ray.io/cluster: absent}, CRON.jobTemplate.jobId: fixed}
  - CRON.jobTemplate.backoffLimit: -1
policies:
  - NODE.podDisruptionBudget: {maxUnavailable: 101%}
  - JOB.failurePolicy: {rules: [{action: FailJob, onMessagePattern: "("}]}
  - JOB.failurePolicy: {rules: [{action: Count, onCauses: [CrashLoop]}]}
  - JOB.failurePolicy: {rules: [{action: Count, onCauses: [HeadLost], afterSeconds: 5}]}
  - JOB.failurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]}
  - JOB.failurePolicy: {rules: [{action: Count, onCauses: [HeadLost]}, {action: FailJob, onCauses: [HeadLost]}]}
  - JOB.startupPolicy: {waitFor: AllWorkers, waitForAllSeconds: 5}
  - NODE.podDisruptionBudget: {minAvailable: half}
  - CLUSTER.gracefulTerminationOptions: {terminationGracePeriodSeconds: 5, drainDeadlineSeconds: 6}
