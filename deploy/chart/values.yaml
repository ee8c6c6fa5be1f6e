# Every value of the kuberay-operator chart has the same meaning here.
#
# `helm upgrade --reuse-values` does not read this file, so the templates have to work without any of its keys.

# These are KubeRay's names, so that `helm upgrade` can turn a KubeRay release into this one:
# a Deployment's selector cannot change.
nameOverride: kuberay-operator
fullnameOverride: kuberay-operator
componentOverride: kuberay-operator

image:
  # `make image` builds it. Push it to a registry of yours, or load it into the nodes.
  repository: raykeeper/operator
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
operatorCommand: /manager

# One replica leads and the others stand by.
replicas: 1
leaderElectionEnabled: true
# Durations such as 60s. Raise them where the API server stalls.
leaderElection:
  leaseDuration: ""
  renewDeadline: ""
  retryPeriod: ""

# Namespaces to watch. By default all, or the release's with singleNamespaceInstall.
watchNamespace: []
# Take only a part of the objects. Install one release for each shard, all in one namespace: see docs/shards.md.
shard:
  # It is appended to the names of the release's objects.
  name: ""
  # By default raykeeper.io/shard=NAME.
  selector: ""
# The ClusterRoles for users, such as rayjob-editor-role. Only one release in a cluster can have them.
userRoles: true
# Grant Roles in the watched namespaces, and nothing across the cluster.
singleNamespaceInstall: false
rbacEnable: true
# Whether singleNamespaceInstall creates those Roles.
crNamespacedRbacEnable: true
serviceAccount:
  create: true
  name: kuberay-operator

# For example [{name: RayCronJob, enabled: true}].
featureGates: []
batchScheduler:
  # volcano, yunikorn, kai-scheduler or scheduler-plugins.
  name: ""
  # Deprecated: the same as the name volcano.
  enabled: false
# The least number of workers for each controller.
reconcileConcurrency: 1
kubeClient:
  qps: 100
  burst: 200
# Reach Ray through the API server, where the operator cannot connect to pods.
useKubernetesProxy: false
# The history collector's image, for a spec that names none.
collectorImage: ""
# Repeat a Node's events on each RayCluster that has a pod there. It needs the gate RayNodeEventForwarder.
# An event must match all three lists, and an empty list matches every event.
nodeEventForwarder:
  enabled: false
  types: [Warning]
  reasons: []
  sources: []
# Environment switches, as in a container.
env: []

configuration:
  # The labels of nodes that labelRefs may read. It needs the gate NodeLabelDelivery and the webhooks.
  allowedNodeLabels: []
  # Pass the settings in a config file. The keys below need it.
  enabled: false
  defaultContainerEnvs: []
  defaultPodLabels: {}
  defaultPodAnnotations: {}
  headSidecarContainers: []
  workerSidecarContainers: []

logging:
  # json or console.
  stdoutEncoder: json
  fileEncoder: json
  # Both together turn on a log file in an emptyDir of sizeLimit.
  baseDir: ""
  fileName: ""
  sizeLimit: ""

service:
  type: ClusterIP
  port: 8080
metrics:
  # The kuberay_* series. The others are always exported.
  enabled: true
  # These two need the Prometheus operator.
  serviceMonitor:
    enabled: false
    interval: 30s
    honorLabels: true
    additionalLabels: {}
    namespace: ""
  prometheusRule:
    enabled: false
    additionalLabels: {}
  # A ConfigMap that Grafana's dashboard sidecar picks up.
  grafanaDashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

# Refuse an invalid object when it is applied, instead of reporting it in its status.
webhook:
  enabled: false
  # The operator validates each object again, so nothing is lost while it is down and the webhook is ignored.
  # Fail refuses every write of a Ray object in that time, the autoscaler's too.
  failurePolicy: Ignore
  # Let cert-manager issue the certificate. Otherwise Helm makes one that lasts ten years.
  certManager: false
# KubeRay's name for webhook.enabled. Either turns the webhooks on.
webhooks:
  enabled: false

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 512Mi
podSecurityContext: {}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  runAsNonRoot: true
  capabilities:
    drop: [ALL]
  seccompProfile:
    type: RuntimeDefault
livenessProbe:
  initialDelaySeconds: 10
  periodSeconds: 5
  failureThreshold: 5
readinessProbe:
  initialDelaySeconds: 1
  periodSeconds: 5
  failureThreshold: 5
# Labels of the Deployment and its pods.
labels: {}
# Annotations of the pods.
annotations: {}
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
