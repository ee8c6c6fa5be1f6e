package v1

// ConditionType is the type of a condition in a status.
type ConditionType string

// Reason is the reason of a condition.
type Reason string

// Conditions of more than one kind.
const (
	// ConditionReady is True on a RayCluster whose head and workers are all ready now, on a RayService
	// that has endpoints, and on a RayCronJob that is making its jobs. A suspended RayCluster or RayCronJob lacks it.
	ConditionReady ConditionType = "Ready"
	// ConditionUpToDate is True on a RayCluster or RayService that runs its current spec.
	ConditionUpToDate ConditionType = "UpToDate"
	// ConditionSpecValid is False while the spec has a fault. It is absent from an object that never had one.
	ConditionSpecValid ConditionType = "SpecValid"
	// ConditionSpecWarning is True while a valid spec has something that will probably not work, and absent otherwise.
	// The operator goes on regardless.
	ConditionSpecWarning ConditionType = "SpecWarning"
	// ConditionSuspended is True on an object that is suspended and holds nothing.
	ConditionSuspended ConditionType = "Suspended"
	// ConditionStalled is True on an object that cannot go on until it is edited, and absent otherwise. Helm and Flux
	// read it as a failure.
	ConditionStalled ConditionType = "Stalled"
)

// Conditions of a RayCluster.
const (
	// ConditionHeadPodReady mirrors the head pod's readiness.
	ConditionHeadPodReady ConditionType = "HeadPodReady"
	// ConditionProvisioned becomes True when all pods are first ready, and stays so until suspension.
	ConditionProvisioned ConditionType = "RayClusterProvisioned"
	// ConditionReplicaFailure is True while the API server refuses to create or delete a pod.
	ConditionReplicaFailure ConditionType = "ReplicaFailure"
	// ConditionClusterSuspending is True from the start of a suspension until the last pod has gone.
	ConditionClusterSuspending ConditionType = "RayClusterSuspending"
	// ConditionClusterSuspended is True on a suspended cluster without pods.
	ConditionClusterSuspended ConditionType = "RayClusterSuspended"
	// ConditionStandbyHead is False on a cluster that asks for a standby head, since none is made.
	ConditionStandbyHead ConditionType = "StandbyHead"
)

// Conditions of a RayJob.
const (
	// ConditionRunning is True while Ray runs the entrypoint. Otherwise it says what the job is waiting
	// for, or how it ended.
	ConditionRunning ConditionType = "Running"
	// ConditionComplete is True once the job has succeeded or was stopped in Ray.
	ConditionComplete ConditionType = "Complete"
	// ConditionFailed is True once the last attempt has failed.
	ConditionFailed ConditionType = "Failed"
	// ConditionDriverStopped reports on stopping a Ray job that the operator ended, where its cluster stays.
	ConditionDriverStopped ConditionType = "DriverStopped"
	// ConditionJobIDTaken is True while a RayJob follows a job that somebody else submitted under its id.
	ConditionJobIDTaken ConditionType = "JobIdTaken"
	// ConditionCleanedUp says whether a finished job's cluster has gone, and if not, why.
	ConditionCleanedUp ConditionType = "CleanedUp"
	// ConditionTakenOver is True on a job that KubeRay had ended or rejected, until its spec is edited.
	ConditionTakenOver ConditionType = "TakenOver"
)

// Conditions of a RayService.
const (
	// ConditionServing is True while the active cluster runs every application of its config.
	ConditionServing ConditionType = "Serving"
	// ConditionUpgradeInProgress is True while there is both an active and a pending cluster.
	ConditionUpgradeInProgress ConditionType = "UpgradeInProgress"
	// ConditionRollbackInProgress is True while an incremental upgrade moves traffic back.
	ConditionRollbackInProgress ConditionType = "RollbackInProgress"
	// ConditionSuspending is True from the start of a suspension until everything has gone.
	ConditionSuspending ConditionType = "Suspending"
)

// Obstacles: why something is waiting. A RayJob or RayService repeats the obstacle of its cluster.
const (
	ReasonValidationFailed     Reason = "ValidationFailed"
	ReasonQuotaExceeded        Reason = "QuotaExceeded"
	ReasonCreateRefused        Reason = "CreateRefused"
	ReasonAPIError             Reason = "APIError"
	ReasonNameTaken            Reason = "NameTaken"
	ReasonDependencyMissing    Reason = "DependencyMissing"
	ReasonCertificatesPending  Reason = "CertificatesPending"
	ReasonSchedulingGated      Reason = "SchedulingGated"
	ReasonUnschedulable        Reason = "Unschedulable"
	ReasonImagePullFailed      Reason = "ImagePullFailed"
	ReasonContainerConfigError Reason = "ContainerConfigError"
	ReasonCrashLoop            Reason = "CrashLoop"
	ReasonPodFailed            Reason = "PodFailed"
	ReasonPodTerminating       Reason = "PodTerminating"
	ReasonNodeLost             Reason = "NodeLost"
	ReasonPodPending           Reason = "PodPending"
	// ReasonPullingImage covers all that a kubelet does before a container first runs. Pod status does
	// not tell a pull from a volume mount, and the pull is what usually takes the time.
	ReasonPullingImage         Reason = "PullingImage"
	ReasonInitContainerRunning Reason = "InitContainerRunning"
	ReasonPodNotReady          Reason = "PodNotReady"
	ReasonAutoscalerExited     Reason = "AutoscalerExited"
	ReasonHeadLost             Reason = "HeadLost"
	ReasonJobEnded             Reason = "JobEnded"
	ReasonClusterPending       Reason = "ClusterPending"
	ReasonClusterNotFound      Reason = "RayClusterNotFound"
	ReasonDashboardUnreachable Reason = "DashboardUnreachable"
	ReasonUnauthorized         Reason = "Unauthorized"
	ReasonSuspending           Reason = "Suspending"
	ReasonSuspended            Reason = "Suspended"
	ReasonQueued               Reason = "Queued"
	ReasonDeleting             Reason = "Deleting"
	ReasonEditNotApplied       Reason = "EditNotApplied"
)

// Reasons of more than one kind that are not obstacles.
const (
	ReasonValid    Reason = "Valid"
	ReasonUpToDate Reason = "UpToDate"
)

// Reasons of a RayCluster's conditions.
const (
	ReasonAllPodsReady          Reason = "AllPodsReady"
	ReasonIdleSuspended         Reason = "RayClusterIdleSuspended"
	ReasonNotImplemented        Reason = "NotImplemented"
	ReasonPodsOutdated          Reason = "PodsOutdated"
	ReasonSurplusWorkers        Reason = "SurplusWorkers"
	ReasonRecreating            Reason = "Recreating"
	ReasonRollingUpdate         Reason = "RollingUpdate"
	ReasonHeadPodReady          Reason = "HeadPodRunningAndReady"
	ReasonHeadPodNotFound       Reason = "HeadPodNotFound"
	ReasonUnknown               Reason = "Unknown"
	ReasonPodsProvisioning      Reason = "RayClusterPodsProvisioning"
	ReasonProvisioned           Reason = "AllPodRunningAndReadyFirstTime"
	ReasonFailedCreateHeadPod   Reason = "FailedCreateHeadPod"
	ReasonFailedCreateWorkerPod Reason = "FailedCreateWorkerPod"
	ReasonFailedDeleteHeadPod   Reason = "FailedDeleteHeadPod"
	ReasonFailedDeleteWorkerPod Reason = "FailedDeleteWorkerPod"
	ReasonFailedDeleteAllPods   Reason = "FailedDeleteAllPods"
)

// Reasons of a RayJob's conditions, beside the obstacles and the values of JobFailedReason.
const (
	ReasonRunning             Reason = "Running"
	ReasonSubmitting          Reason = "Submitting"
	ReasonAwaitingJobID       Reason = "AwaitingJobId"
	ReasonPendingInRay        Reason = "PendingInRay"
	ReasonAwaitingSubmitter   Reason = "AwaitingSubmitter"
	ReasonAwaitingCause       Reason = "AwaitingCause"
	ReasonWorkersReconnecting Reason = "WorkersReconnecting"
	ReasonLeftByKubeRay       Reason = "LeftByKubeRay"
	ReasonOutcomeUnknown      Reason = "OutcomeUnknown"
	ReasonJobIDInUse          Reason = "JobIdInUse"
	ReasonRetrying            Reason = "Retrying"
	ReasonResumed             Reason = "Resumed"
	ReasonSucceeded           Reason = "Succeeded"
	ReasonStopped             Reason = "Stopped"
	ReasonStopping            Reason = "Stopping"
	ReasonStopUnconfirmed     Reason = "StopUnconfirmed"
	ReasonClusterDeleted      Reason = "ClusterDeleted"
	ReasonClusterKept         Reason = "ClusterKept"
	ReasonAwaitingTTL         Reason = "AwaitingTTL"
	ReasonNoDeletionRuleMatch Reason = "NoDeletionRuleMatched"
)

// Reasons of a RayService's conditions, beside the obstacles.
const (
	ReasonInitializing         Reason = "Initializing"
	ReasonInitializingTimeout  Reason = "InitializingTimeout"
	ReasonNonZeroEndpoints     Reason = "NonZeroServeEndpoints"
	ReasonZeroEndpoints        Reason = "ZeroServeEndpoints"
	ReasonBothClustersExist    Reason = "BothActivePendingClustersExist"
	ReasonNoPendingCluster     Reason = "NoPendingCluster"
	ReasonNoActiveCluster      Reason = "NoActiveCluster"
	ReasonDesiredSpecChanged   Reason = "DesiredClusterSpecChanged"
	ReasonSuspendRequested     Reason = "SuspendRequested"
	ReasonSuspendInProgress    Reason = "SuspendInProgress"
	ReasonSuspendComplete      Reason = "SuspendComplete"
	ReasonServiceResumed       Reason = "RayServiceResumed"
	ReasonServing              Reason = "Serving"
	ReasonDeploying            Reason = "Deploying"
	ReasonDeployFailed         Reason = "DeployFailed"
	ReasonApplicationUnhealthy Reason = "ApplicationUnhealthy"
	ReasonInvalidServeConfig   Reason = "InvalidServeConfig"
	ReasonNoApplications       Reason = "NoApplications"
	ReasonAwaitingProxy        Reason = "AwaitingProxy"
	ReasonUpgradesDisabled     Reason = "UpgradesDisabled"
	ReasonSharedStorage        Reason = "SharedStorage"
	ReasonGatewayAPIMissing    Reason = "GatewayAPIMissing"
	ReasonGatewayNotReady      Reason = "GatewayNotReady"
	ReasonRestarting           Reason = "Restarting"
	ReasonMovingTraffic        Reason = "MovingTraffic"
	ReasonAwaitingPromotion    Reason = "AwaitingPromotion"
	ReasonCanaryCeilingReached Reason = "CanaryCeilingReached"
	ReasonWaitingForReplicas   Reason = "WaitingForReplicas"
	ReasonWaitingForOldPods    Reason = "WaitingForOldPods"
	ReasonAborted              Reason = "Aborted"

	ReasonProgressDeadlineExceeded Reason = "ProgressDeadlineExceeded"
)

// Reasons of a RayCronJob's Ready condition, beside the obstacles.
const (
	ReasonScheduled         Reason = "Scheduled"
	ReasonPreviousJobActive Reason = "PreviousJobActive"
	ReasonTickMissed        Reason = "TickMissed"
)
