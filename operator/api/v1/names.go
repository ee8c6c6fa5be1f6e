package v1

// Labels that KubeRay also sets or reads. Ray's autoscaler, Kueue and existing Services select on them.
const (
	// ClusterLabel names the RayCluster that an object belongs to.
	ClusterLabel = "ray.io/cluster"
	// NodeTypeLabel holds a pod's NodeType.
	NodeTypeLabel = "ray.io/node-type"
	// GroupLabel holds a worker's group name, or HeadGroupName.
	GroupLabel = "ray.io/group"
	// IsRayNodeLabel is "yes" on heads and workers.
	IsRayNodeLabel = "ray.io/is-ray-node"
	// IdentifierLabel is <cluster>-head or <cluster>-worker.
	IdentifierLabel = "ray.io/identifier"
	// HeadlessServiceLabel names the cluster of a headless worker Service.
	HeadlessServiceLabel = "ray.io/headless-worker-svc"
	// ServeLabel is "true" on the pods that may receive Serve traffic, and <name>-serve on serve Services.
	ServeLabel = "ray.io/serve"
	// OriginNameLabel and OriginKindLabel name the object that another was made for.
	OriginNameLabel = "ray.io/originated-from-cr-name"
	OriginKindLabel = "ray.io/originated-from-crd"
	// SubmissionModeLabel holds the submission mode on a RayJob's cluster.
	SubmissionModeLabel = "ray.io/job-submission-mode"
	// ReplicaIndexLabel numbers the replicas of a worker group from 0.
	ReplicaIndexLabel = "ray.io/worker-group-replica-index"
	// ReplicaNameLabel is shared by the hosts of one multi-host replica.
	ReplicaNameLabel = "ray.io/worker-group-replica-name"
	// HostIndexLabel numbers the hosts of a multi-host replica from 0.
	HostIndexLabel = "ray.io/replica-host-index"
	// CronJobLabel names the RayCronJob that made a RayJob.
	CronJobLabel = "ray.io/cronjob-name"
	// AppNameLabel is AppName unless a template overrides it.
	AppNameLabel = "app.kubernetes.io/name"
	// CreatedByLabel is CreatedBy unless a template overrides it.
	CreatedByLabel = "app.kubernetes.io/created-by"
	// KueueQueueLabel puts an object under Kueue's control.
	KueueQueueLabel = "kueue.x-k8s.io/queue-name"
	// KueuePodSetLabel is on each pod template of an object that Kueue has admitted.
	KueuePodSetLabel = "kueue.x-k8s.io/podset"
	// VeleroRestoreLabel is on every object that Velero has restored.
	VeleroRestoreLabel = "velero.io/restore-name"
	// GangSchedulingLabel asks a batch scheduler to place a cluster's pods together.
	GangSchedulingLabel = "ray.io/gang-scheduling-enabled"
)

// Values and names that KubeRay fixed.
const (
	// AppName is the default value of AppNameLabel.
	AppName = "kuberay"
	// CreatedBy is the default value of CreatedByLabel.
	CreatedBy = "kuberay-operator"
	// HeadGroupName is the value of GroupLabel on a head.
	HeadGroupName = "headgroup"
	// OperatorManager is the value of spec.managedBy that means this operator.
	OperatorManager = "ray.io/kuberay-operator"
	// SubmitterContainer is the name of the default job submitter.
	SubmitterContainer = "ray-job-submitter"
	// AuthTokenKey is the key of the token in a cluster's auth Secret.
	AuthTokenKey = "auth_token"
)

// NodeType is the value of NodeTypeLabel.
type NodeType string

// The kinds of pod that belong to a cluster.
const (
	HeadNode         NodeType = "head"
	WorkerNode       NodeType = "worker"
	RedisCleanupNode NodeType = "redis-cleanup"
)

// Annotations that KubeRay also sets or reads.
const (
	// FaultToleranceAnnotation is the older way to ask for GCS fault tolerance, and reports it on the head.
	FaultToleranceAnnotation = "ray.io/ft-enabled"
	// StorageNamespaceAnnotation is the older way to choose a cluster's key prefix in Redis.
	StorageNamespaceAnnotation = "ray.io/external-storage-namespace"
	// RedisDeletionTimeoutAnnotation bounds, in seconds, how long Redis cleanup may hold up a deletion.
	RedisDeletionTimeoutAnnotation = "ray.io/gcs-ft-deletion-timeout"
	// ServeServiceAnnotation gives a plain RayCluster a serve Service.
	ServeServiceAnnotation = "ray.io/enable-serve-service"
	// OverwriteCommandAnnotation keeps the Ray container's command as the user wrote it.
	OverwriteCommandAnnotation = "ray.io/overwrite-container-cmd"
	// SingleHeadAnnotation forbids replacing a cluster's head.
	SingleHeadAnnotation = "ray.io/disable-provisioned-head-restart"
	// RecreateHashAnnotation holds, on a head, the hash of the spec that the Recreate strategy compares.
	RecreateHashAnnotation = "ray.io/upgrade-strategy-recreate-hash"
	// VersionAnnotation names the operator release that made an object.
	VersionAnnotation = "ray.io/kuberay-version"
	// ClusterHashAnnotation holds, on a RayService's cluster, the hash of the config that it was made from.
	ClusterHashAnnotation = "ray.io/hash-without-replicas-and-workers-to-delete"
	// GroupCountAnnotation holds the number of worker groups that ClusterHashAnnotation covers.
	GroupCountAnnotation = "ray.io/num-worker-groups"
	// InitializingTimeoutAnnotation bounds how long a RayService may take to become ready for the first time.
	InitializingTimeoutAnnotation = "ray.io/initializing-timeout"
	// NodeLabelsAnnotation holds, on a bound worker, the labels that its labelRefs took from its node, as a JSON object.
	NodeLabelsAnnotation = "ray.io/node-labels"
	// ScheduledTimeAnnotation holds the tick that a RayCronJob's job was made for, in RFC 3339.
	ScheduledTimeAnnotation = "ray.io/cronjob-scheduled-timestamp"
)

// Names that only Raykeeper uses. They start with OwnPrefix and are not copied from parents to children.
const (
	OwnPrefix = "raykeeper.io/"
	// ManagedLabel is "true" on the Services that the operator caches.
	ManagedLabel = OwnPrefix + "managed"
	// ShardLabel is what the selectors of shards look at. Children get it from their owner.
	ShardLabel = OwnPrefix + "shard"
	// ServeProxyAnnotation holds Serve's proxy_location on a RayService's cluster.
	ServeProxyAnnotation = OwnPrefix + "serve-proxy-location"
	// NodeLabelRefsAnnotation holds a worker's labelRefs, as a JSON object from Ray's key to the key of the node's label.
	NodeLabelRefsAnnotation = OwnPrefix + "node-label-refs"
	// HeadRecordedGate keeps the only head of a cluster from running until its UID has been stored.
	HeadRecordedGate = OwnPrefix + "head-recorded"
)

// Finalizers, under KubeRay's names so that either operator can release the other's.
const (
	RedisCleanupFinalizer = "ray.io/gcs-ft-redis-cleanup-finalizer"
	RayJobFinalizer       = "ray.io/rayjob-finalizer"
	RayServiceFinalizer   = "ray.io/rayservice-finalizer"
	// IdleTerminationFinalizer is added by Ray's autoscaler just before it deletes an idle cluster.
	IdleTerminationFinalizer = "ray.io/idle-termination-cleanup-finalizer"
)

// IsOperatorManaged reports whether a spec.managedBy leaves the object to this operator.
func IsOperatorManaged(managedBy *string) bool {
	return managedBy == nil || *managedBy == OperatorManager
}
