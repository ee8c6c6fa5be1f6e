# The settings that an object may have from the start, gain by an edit, and lose again. Each line of a list is one way
# of setting that option. A path starts at one of these, or else at the object itself:
#   CLUSTER  a cluster's spec             JOB      a job's spec, also in a RayCronJob
#   HEAD     its head group               SERVICE  a RayService's spec
#   GROUP    one of its worker groups     CRON     a RayCronJob's spec
#   NODE     either of those two          ALONE    the spec of a RayCluster that has no owner
#   RAY      that node's Ray container    META     the metadata of an object that has a cluster
# The Secret "mine", the ServiceAccount "mine" and the claim "mine" exist.

size:
  - RAY.resources: {limits: {cpu: "2", memory: 2Gi}, requests: {cpu: 500m, memory: 1Gi}}
  - RAY.resources: {requests: {cpu: 1500m, memory: 512Mi}}
  - RAY.resources: {limits: {cpu: 1200m}}
  - RAY.resources: {limits: {cpu: "1", memory: 1500M, nvidia.com/gpu: "2"}, requests: {cpu: 250m}}
workerSize:
  - GROUP.template.spec.containers[0].resources.requests: {cpu: 300m, memory: 300Mi}
  - GROUP.template.spec.containers[0].resources.limits: {memory: 3Gi}
device:
  - RAY.resources.limits: {google.com/tpu: "4"}
  - RAY.resources.limits: {aws.amazon.com/neuroncore: "2", amd.com/gpu: "1"}
  - RAY.resources.limits: {huawei.com/Ascend910: "2", huawei.com/Ascend910-memory: "64"}
  - RAY.resources.limits: {huawei.com/npu: "1", nvidia.com/gpu: "0"}
  - RAY.resources.limits: {nvidia.com/mig-1g.10gb: "2"}
  - RAY.resources.requests: {deviceclass.resource.kubernetes.io/gpu.nvidia.com: "1"}
  - {RAY.resources.limits: {google.com/tpu: "4"}, NODE.rayStartParams.resources: "'{\"disk\": 2}'"}
  - {RAY.resources.limits: {google.com/tpu: "4"}, NODE.rayStartParams.resources: "'{\"TPU\": 8}'"}
offer:
  - NODE.resources: {CPU: "3", memory: 1Gi}
  - NODE.resources: {cpu: 1500m, GPU: "1", disk: 500m}
  - {NODE.resources: {TPU: "2"}, RAY.resources.limits: {google.com/tpu: "4", cpu: "2"}}
  - {NODE.rayStartParams.num-cpus: "7", RAY.resources.limits: {cpu: "2"}}
  - {NODE.rayStartParams.memory: "1000000", NODE.rayStartParams.num-gpus: "3", RAY.resources.limits: {memory: 1Gi}}
nodeLabels:
  - NODE.labels: {tier: fast, example.com/rack: a1}
  - {NODE.labels: {tier: slow}, NODE.template.metadata.labels.tier: other}
flags:
  - NODE.rayStartParams: {disable-usage-stats: "true", verbose: "false", log-color: "false"}
  - NODE.rayStartParams: {object-store-memory: "100000000", plasma-directory: /tmp}
  - NODE.rayStartParams: {include-log-monitor: "True", block: "false"}
  - NODE.rayStartParams: {include-log-monitor: "false", log-color: "true"}
  - HEAD.rayStartParams.include-dashboard: "true"
agentPort:
  - NODE.rayStartParams.dashboard-agent-listen-port: "52400"
metricsPort:
  - NODE.rayStartParams.metrics-export-port: "9001"
  - GROUP.template.spec.containers[0].ports: [{name: metrics, containerPort: 9002}]
headPorts:
  - HEAD.rayStartParams.port: "6379"
    HEAD.rayStartParams.dashboard-port: null
    HEAD.template.spec.containers[0].ports:
      [{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8000}, {containerPort: 6379},
       {name: serve-grpc, containerPort: 9000}, {name: stats, containerPort: 7001, protocol: UDP}]
  - HEAD.rayStartParams.port: "6380"
    HEAD.rayStartParams.dashboard-port: null
    HEAD.template.spec.containers[0].ports:
      [{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8000}, {name: gcs, containerPort: 6380}]
  - HEAD.rayStartParams.port: null
    HEAD.rayStartParams.dashboard-port: "8300"
    HEAD.template.spec.containers[0].ports:
      [{name: dashboard, containerPort: 8300}, {name: serve, containerPort: 8000}, {name: gcs, containerPort: 6379},
       {name: metrics, containerPort: 8081}]
variables:
  - RAY.env: [{name: TEAM, value: vision}]
  - RAY.env: [{name: TEAM, value: speech}, {name: RAY_USAGE_STATS_KUBERAY_IN_USE, value: "0"}]
  - RAY.env: [{name: RAY_gcs_rpc_server_reconnect_timeout_s, value: "300"}, {name: RAY_SERVE_KV_TIMEOUT_S, value: "9"}]
  - RAY.env: [{name: RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S, value: "3"}, {name: RAY_PORT, value: "6379"}]
  - RAY.env: [{name: RAY_AUTH_MODE, value: Disabled}]
  - RAY.env: [{name: DATA, valueFrom: {secretKeyRef: {name: mine, key: password}}}]
sources:
  - RAY.envFrom: [{secretRef: {name: absent, optional: true}}]
  - RAY.envFrom: [{secretRef: {name: mine}}, {configMapRef: {name: absent, optional: true}}]
command:
  - {RAY.command: [echo], RAY.args: [starting]}
  - RAY.args: [echo starting]
  - {RAY.command: [/bin/bash, -c], RAY.args: [$KUBERAY_GEN_RAY_START_CMD],
     "NODE.template.metadata.annotations[ray.io/overwrite-container-cmd]": "true"}
volumes:
  - {NODE.template.spec.volumes: [{name: shm, emptyDir: {}}], RAY.volumeMounts: [{name: shm, mountPath: /dev/shm}]}
  - {NODE.template.spec.volumes: [{name: own, emptyDir: {}}], RAY.volumeMounts: [{name: own, mountPath: /tmp/ray}]}
  - {NODE.template.spec.volumes: [{name: keys, secret: {secretName: mine}}], RAY.volumeMounts: [{name: keys, mountPath: /keys}]}
container:
  - {RAY.imagePullPolicy: Always, RAY.securityContext: {runAsUser: 1000}}
  - RAY.livenessProbe: {exec: {command: ["true"]}, periodSeconds: 20}
  - RAY.image: rayproject/ray:2.54.0
  - RAY.image: registry.example/ray-ml:2.52.1-gpu
  - RAY.image: registry.example/model:3.1.0
podMetadata:
  - NODE.template.metadata.annotations: {owner: vision}
  - NODE.template.metadata.labels: {team: vision, ray.io/group: other, ray.io/cluster: other}
  - NODE.template.metadata.labels: {app.kubernetes.io/name: mine, app.kubernetes.io/created-by: me}
  - NODE.template.metadata.labels: {ray.io/identifier: mine}
podSpec:
  - NODE.template.spec.terminationGracePeriodSeconds: 12
  - NODE.template.spec.terminationGracePeriodSeconds: 3
  - NODE.template.spec.terminationGracePeriodSeconds: 34
  - NODE.template.spec.terminationGracePeriodSeconds: 90
  - NODE.template.spec.imagePullSecrets: [{name: registry}]
  - NODE.template.spec.initContainers: [{name: fetch, image: tools, command: [sleep, "2"]}]
  - NODE.template.spec.containers[side]: {name: side, image: logs, resources: {limits: {cpu: 100m, memory: 64Mi}}}
  - NODE.template.spec.restartPolicy: Never
  - NODE.template.spec.restartPolicy: Always
tolerations:
  - NODE.template.spec.tolerations: [{key: spot, operator: Exists}]
  - NODE.template.spec.tolerations: [{key: spot, operator: Exists}, {key: gpu, operator: Exists}]
schedulingGates:
  - GROUP.template.spec.schedulingGates: [{name: example.com/approval}]
  - HEAD.template.spec.schedulingGates: [{name: example.com/approval}]
account:
  - HEAD.template.spec.serviceAccountName: mine
  - {HEAD.template.spec.serviceAccountName: mine, CLUSTER.enableInTreeAutoscaling: true}
hosts:
  - GROUP.numOfHosts: 2
  - GROUP.numOfHosts: 3
  - {GROUP.numOfHosts: 2, GROUP.minReplicas: 1, GROUP.maxReplicas: 2}
bounds:
  - GROUP.minReplicas: 2
  - {GROUP.minReplicas: 1, GROUP.maxReplicas: 1}
  - GROUP.maxReplicas: 4
groupSuspend:
  - GROUP.suspend: true
  - GROUP.suspend: false
groupScaling:
  - GROUP.idleTimeoutSeconds: 0
  - {GROUP.priority: 3, CLUSTER.rayVersion: 2.56.0}
  - GROUP.scaleStrategy.scaleGate: [{type: example.com/user}]
  - GROUP.scaleStrategy.workersToDelete: [somebody-else]
labelRefs:
  - GROUP.labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}]
  - GROUP.labelRefs: [{name: where, valueFrom: {nodeRef: {fieldPath: "metadata.labels['zone']"}}}]
    GROUP.labels: {zone: any}

autoscaler:
  - CLUSTER.enableInTreeAutoscaling: true
  - CLUSTER.enableInTreeAutoscaling: false
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.version: v1}
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.version: v2}
  - CLUSTER.enableInTreeAutoscaling: true
    HEAD.template.spec.containers[0].env: [{name: RAY_enable_autoscaler_v2, value: "1"}]
autoscalerPace:
  - CLUSTER.autoscalerOptions.upscalingMode: Conservative
  - CLUSTER.autoscalerOptions.idleTimeoutSeconds: 0
  - {CLUSTER.autoscalerOptions.idleTimeoutSeconds: 30, CLUSTER.autoscalerOptions.upscalingMode: Aggressive}
autoscalerContainer:
  - CLUSTER.enableInTreeAutoscaling: true
    CLUSTER.autoscalerOptions:
      {image: scaler, imagePullPolicy: Always, resources: {limits: {cpu: 100m}}, securityContext: {runAsUser: 1000}}
  - CLUSTER.enableInTreeAutoscaling: true
    CLUSTER.autoscalerOptions:
      {env: [{name: KUBERAY_CRD_VER, value: v1alpha1}], envFrom: [{secretRef: {name: absent, optional: true}}]}
  - CLUSTER.enableInTreeAutoscaling: true
    CLUSTER.autoscalerOptions.volumeMounts: [{name: own, mountPath: /tmp/ray}]
    HEAD.template.spec.volumes: [{name: own, emptyDir: {}}]
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.command: [/bin/sh, -c]}
  - {CLUSTER.enableInTreeAutoscaling: true, CLUSTER.autoscalerOptions.args: [$KUBERAY_GEN_AUTOSCALER_START_CMD]}

headService:
  - HEAD.serviceType: NodePort
  - HEAD.serviceType: LoadBalancer
  - HEAD.serviceType: ClusterIP
  - HEAD.headService: {metadata: {labels: {team: vision}, annotations: {a: b}}, spec: {selector: {app: other}}}
  - HEAD.headService: {spec: {type: NodePort, ports: [{name: extra, port: 7100}]}}
  - ALONE.headGroupSpec.headService: {spec: {type: NodePort, ports: [{name: extra, port: 7100, nodePort: 32100}]}}
  - ALONE.headGroupSpec.headService: {spec: {type: NodePort, ports: [{name: extra, port: 7100, nodePort: 32200}]}}
  - HEAD.headService: {spec: {ports: [{name: client, port: 10002, targetPort: 10001}], sessionAffinity: ClientIP}}
headServiceName:
  - ALONE.headGroupSpec.headService.metadata.name: entrance
headServiceAnnotations:
  - CLUSTER.headServiceAnnotations: {example.com/internal: "true"}
  - CLUSTER.headServiceAnnotations: {example.com/internal: "false", a: c}
ingress:
  - HEAD.enableIngress: true
  - HEAD.enableIngress: false
  - {HEAD.enableIngress: true, HEAD.ingressOptions: {host: ray.example, path: /ray, pathType: Exact}}
  - {HEAD.enableIngress: true, HEAD.ingressOptions: {tls: [{hosts: [ray.example], secretName: mine}]}}
  - {HEAD.enableIngress: true, "META.annotations[kubernetes.io/ingress.class]": public}
  - {HEAD.enableIngress: true, "META.annotations[kubernetes.io/ingress.class]": internal}
serveService:
  - META.annotations[ray.io/enable-serve-service]: "true"
metadata:
  - META.annotations.owner: vision
  - META.labels.team: vision
  - META.annotations[kubectl.kubernetes.io/last-applied-configuration]: "{}"

redis:
  - CLUSTER.gcsFaultToleranceOptions: {redisAddress: "redis:6379", backend: redis}
  - CLUSTER.gcsFaultToleranceOptions:
      {redisAddress: "redis:6379", redisUsername: {value: ray}, redisPassword: {valueFrom: {secretKeyRef: {name: mine, key: password}}}}
  - CLUSTER.gcsFaultToleranceOptions:
      {redisAddress: "redis:6379", redisUsername: {valueFrom: {secretKeyRef: {name: mine, key: password}}}, redisPassword: {value: pw}}
  - CLUSTER.gcsFaultToleranceOptions:
      redisAddress: redis:6379
      activePassiveHeadOptions: {enabled: true, leaseDurationSeconds: 20, renewDeadlineSeconds: 12, retryPeriodSeconds: 3}
  - CLUSTER.gcsFaultToleranceOptions: {redisAddress: "redis:6379", activePassiveHeadOptions: {enabled: false}}
  - {CLUSTER.gcsFaultToleranceOptions.redisAddress: "redis:6379", "META.annotations[ray.io/gcs-ft-deletion-timeout]": "40"}
  - {CLUSTER.gcsFaultToleranceOptions.redisAddress: "redis:6379", "META.annotations[ray.io/gcs-ft-deletion-timeout]": "0"}
  - META.annotations[ray.io/ft-enabled]: "true"
    HEAD.template.spec.containers[0].env: [{name: RAY_REDIS_ADDRESS, value: "redis:6379"}]
    HEAD.rayStartParams.redis-password: pw
  - META.annotations[ray.io/ft-enabled]: "True"
    META.annotations[ray.io/external-storage-namespace]: fixed
    HEAD.template.spec.containers[0].env: [{name: RAY_REDIS_ADDRESS, value: "redis:6379"}]
rocksDB:
  - CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb, storage: {deletionPolicy: DeleteWithCluster, subPath: gcs}}
  - CLUSTER.gcsFaultToleranceOptions:
      {backend: rocksdb, storage: {size: 5Gi, storageClassName: fast, accessModes: [ReadWriteOncePod]}}
  - CLUSTER.gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: mine, subPath: one}}
  - {CLUSTER.gcsFaultToleranceOptions.backend: rocksdb, CLUSTER.gcsFaultToleranceOptions.storage.deletionPolicy: Retain}
auth:
  - CLUSTER.authOptions: {mode: token}
  - CLUSTER.authOptions: {mode: disabled}
  - {CLUSTER.authOptions: {mode: token, secretName: mine}, CLUSTER.rayVersion: 2.52.0}
  - {ALONE.authOptions: {mode: token, enableK8sTokenAuth: true}, ALONE.rayVersion: 2.55.0}
tls:
  - CLUSTER.tlsOptions.enabled: true
  - {CLUSTER.tlsOptions.enabled: true, CLUSTER.enableInTreeAutoscaling: true}
  - CLUSTER.tlsOptions.enabled: false
networkPolicy:
  - CLUSTER.networkPolicy: {}
  - CLUSTER.networkPolicy:
      head: {ingressRules: [{ports: [{port: 8265}]}], egressRules: [{ports: [{port: 53}]}]}
      worker: {ingressRules: [{ports: [{port: 8000}]}], egressRules: [{ports: [{port: 443}]}]}
  - CLUSTER.networkPolicy:
      mode: DenyAllIngress
      worker: {ingressRules: [{ports: [{port: 8000}]}]}
      workerGroups: [{groupName: a, ingressRules: [{ports: [{port: 9000}]}]}]
  - CLUSTER.networkPolicy: {mode: DenyAllEgress, workerGroups: [{groupName: a, egressRules: [{ports: [{port: 53}]}]}]}
collector:
  - CLUSTER.historyServerOptions.collectorOptions:
      {env: [{name: STORAGE_BACKEND, value: S3}, {name: S3_REGION, valueFrom: {secretKeyRef: {name: mine, key: password}}}]}
  - CLUSTER.historyServerOptions.collectorOptions:
      image: own-collector
      imagePullPolicy: Always
      resources: {limits: {cpu: 100m}}
      securityContext: {runAsUser: 1000}
      env: [{name: STORAGE_BACKEND, value: gcs}, {name: GCS_BUCKET, value: logs}]
  - CLUSTER.historyServerOptions.collectorOptions.env:
      [{name: STORAGE_BACKEND, value: azureblob}, {name: AZURE_STORAGE_ACCOUNT_URL, value: account}]
  - CLUSTER.historyServerOptions.collectorOptions.env: [{name: STORAGE_BACKEND, value: oci}]
rayVersion:
  - CLUSTER.rayVersion: 2.53.0
  - CLUSTER.rayVersion: 2.45.0
  - CLUSTER.rayVersion: nightly
  - {CLUSTER.rayVersion: 2.53.0, RAY.image: rayproject/ray:2.54.0}
pace:
  - ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  - ALONE.upgradeStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 100%}}
  - ALONE.upgradeStrategy: {type: Recreate}
manager:
  - CLUSTER.managedBy: ray.io/kuberay-operator
  - JOB.managedBy: ray.io/kuberay-operator
  - SERVICE.managedBy: ray.io/kuberay-operator

entrypointNeeds:
  - JOB.entrypointNumCpus: 0.5
  - {JOB.entrypointNumCpus: 1, JOB.entrypointNumGpus: 0.25, HEAD.rayStartParams.num-gpus: "1"}
  - {JOB.entrypointNumGpus: 1, HEAD.rayStartParams.num-gpus: "2"}
  - {JOB.entrypointResources: '{"disk": 0.5}', HEAD.rayStartParams.resources: "'{\"disk\": 2}'"}
jobSettings:
  - JOB.runtimeEnvYAML: "pip: [a, b]\nenv_vars: {A: '1', B: \"it's $(C) ${D}\"}\nconfig: {setup_timeout_seconds: 60}"
  - JOB.metadata: {note: "a \"b\" $$ \\ $(HOME)"}
  - JOB.jobId: -my.job
submitterRetries:
  - JOB.submitterConfig.backoffLimit: 0
  - JOB.submitterConfig.backoffLimit: 4
  - JOB.submitterConfig: {}
submitterTemplate:
  - JOB.submitterPodTemplate:
      metadata: {labels: {team: vision}, annotations: {owner: vision}}
      spec: {containers: [{name: submit, image: "ray:1", resources: {requests: {cpu: 100m}}}], restartPolicy: Never}
  - JOB.submitterPodTemplate.spec:
      containers: [{name: submit, image: "ray:1", env: [{name: A, value: b}], envFrom: [{secretRef: {name: absent, optional: true}}]}]
      tolerations: [{key: spot, operator: Exists}]
deadlines:
  - JOB.activeDeadlineSeconds: 1
  - JOB.activeDeadlineSeconds: 100
  - JOB.preRunningDeadlineSeconds: 40
  - {JOB.activeDeadlineSeconds: 12, JOB.preRunningDeadlineSeconds: 10, JOB.backoffLimit: 1}
retries:
  - JOB.backoffLimit: 1
  - JOB.backoffLimit: 3
shutdown:
  - {JOB.shutdownAfterJobFinishes: true, JOB.ttlSecondsAfterFinished: 70, JOB.deletionStrategy: null}
  - {JOB.shutdownAfterJobFinishes: true, JOB.ttlSecondsAfterFinished: 45,
     JOB.deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteWorkers}}}

serveServiceBase:
  - SERVICE.serveService: {metadata: {labels: {team: vision}, annotations: {a: b}}, spec: {selector: {app: other}}}
  - SERVICE.serveService.metadata.name: front
  - SERVICE.serveService.spec.type: LoadBalancer
  - SERVICE.serveService.spec: {type: NodePort, sessionAffinity: ClientIP}
deletionDelay:
  - SERVICE.rayClusterDeletionDelaySeconds: 0
  - SERVICE.rayClusterDeletionDelaySeconds: 120
thresholds:
  - {SERVICE.serviceUnhealthySecondThreshold: 5, SERVICE.deploymentUnhealthySecondThreshold: 5}

history:
  - CRON.successfulJobsHistoryLimit: 1
  - CRON.failedJobsHistoryLimit: 1
  - {CRON.successfulJobsHistoryLimit: 0, CRON.failedJobsHistoryLimit: 2}
ticks:
  - CRON.timeZone: Asia/Kathmandu
  - CRON.startingDeadlineSeconds: 45
  - CRON.concurrencyPolicy: Allow
  - CRON.concurrencyPolicy: Forbid
  - CRON.concurrencyPolicy: Replace
drain:
  - CLUSTER.gracefulTerminationOptions: {drainDeadlineSeconds: 20}
  - CLUSTER.gracefulTerminationOptions: {terminationGracePeriodSeconds: 40}
  - CLUSTER.gracefulTerminationOptions: {terminationGracePeriodSeconds: 25, drainDeadlineSeconds: 15}
disruptionBudget:
  - NODE.podDisruptionBudget: {minAvailable: 1}
  - NODE.podDisruptionBudget: {maxUnavailable: 0}
  - GROUP.podDisruptionBudget: {maxUnavailable: 34%}
  - GROUP.podDisruptionBudget: {minAvailable: 50%}
failurePolicy:
  - JOB.failurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [3]}}]}
  - JOB.failurePolicy: {rules: [{action: FailJob, onCauses: [ImagePullFailed, Unschedulable], afterSeconds: 30}]}
  - JOB.failurePolicy: {rules: [{action: Ignore, onCauses: [Disrupted, HeadLost], limit: 1}, {action: Count, onMessagePattern: code}]}
startupPolicy:
  - JOB.startupPolicy: {waitFor: AllWorkers}
  - JOB.startupPolicy: {waitFor: HeadReady}
  - JOB.startupPolicy: {waitFor: MinReplicas, waitForAllSeconds: 40}
diagnostics:
  - JOB.diagnostics: {when: Always, logTailLines: 1}
  - JOB.diagnostics: {when: Never}
