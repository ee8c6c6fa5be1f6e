package status

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// weight says whether a reason makes its object stuck.
type weight int

const (
	// needsHelp may last until somebody acts.
	needsHelp weight = iota
	// passes is an ordinary step, unless it lasts.
	passes
	// settled was asked for, or is how a job ended.
	settled
)

type advice struct {
	weight weight
	text   string
}

func adviceFor(obj client.Object, reason rayv1.Reason) advice {
	job, isJob := obj.(*rayv1.RayJob)
	found, known := advices[reason]
	switch {
	case isJob && reason == rayv1.ReasonHeadLost:
		return advice{settled, "Set spec.backoffLimit, or a failurePolicy that ignores HeadLost or Disrupted, and the job " +
			"gets a new cluster. Its last lines: {plugin} logs {object}"}
	case !known:
		return advice{needsHelp, "Read its conditions and events: {kubectl} describe {object}"}
	case isJob && job.Status.JobDeploymentStatus.Final() && reason != rayv1.ReasonStopUnconfirmed &&
		reason != rayv1.ReasonDeleting:
		found.weight = settled
	}
	return found
}

const (
	describePod  = "Read its events: {kubectl} describe pod {pod}"
	dashboardLog = "{kubectl} exec {head} -- tail -n 50 /tmp/ray/session_latest/logs/dashboard.log"
	serveStatus  = "{kubectl} exec {head} -- serve status"
	unreachable  = "A refused connection means that the dashboard has died. No answer means a network policy, a mesh or " +
		"a head that hangs: let the operator in, or set useKubernetesProxy. The dashboard's log: " + dashboardLog
	deleteCluster = "{kubectl} delete raycluster {cluster}"
	decide        = "{plugin} promote {object}, or {plugin} abort {object}"
)

// advices has each reason of docs/operating.md.
var advices = map[rayv1.Reason]advice{
	notReconciled: {needsHelp, "If this lasts, check that the operator runs, watches this namespace, and has the gate " +
		"for this kind: kubectl get pods -A -l app.kubernetes.io/component=kuberay-operator"},
	managedElsewhere: {settled, "The operator leaves it alone. Ask the controller that the field names"},
	specWarning:      {settled, "Correct that field: {kubectl} edit {object}"},
	idle:             {settled, "Delete it, suspend it, or set spec.idleTerminationOptions: {kubectl} edit {object}"},

	rayv1.ReasonClusterPending: {passes, "Wait for its cluster. If this lasts: {kubectl} describe {object}"},
	rayv1.ReasonPodPending:     {passes, "Wait for a scheduler and a node. If this lasts: {kubectl} get events"},
	rayv1.ReasonPullingImage:   {passes, "Wait for the pull, or for a volume. " + describePod},
	rayv1.ReasonInitContainerRunning: {passes, "Wait; wait-gcs-ready ends once the head is up. " +
		"If this lasts: {kubectl} logs {pod} {container}"},
	rayv1.ReasonPodNotReady: {passes, "Wait for Ray to start; a service's worker also needs a replica. " +
		"If this lasts: {kubectl} logs {pod} {container}"},
	rayv1.ReasonRecreating:    {passes, "Wait for the old pods to go, and for the new ones"},
	rayv1.ReasonRollingUpdate: {passes, "Wait. It halts while new pods are not ready, so look at those below"},
	rayv1.ReasonRestarting:    {passes, "Wait for the old head to go. The cluster then takes the new spec"},
	rayv1.ReasonSuspending:    {passes, "Wait for its pods to go. One that stays has a finalizer, or a lost node"},
	rayv1.ReasonDeleting: {passes, "Wait. The operator removes its own finalizers in bounded time, if it runs. " +
		"For any other, ask its owner"},
	rayv1.ReasonWorkersReconnecting: {
		passes, "Wait up to a minute, in which the workers find the new head",
	},
	rayv1.ReasonSubmitting:        {passes, "Wait for Ray to take the job. A submitter's log: {kubectl} logs job/{name}"},
	rayv1.ReasonAwaitingSubmitter: {passes, "Wait for the submitter to print the end of the log"},
	rayv1.ReasonAwaitingCause:     {passes, "Wait up to 75 s, in which Kubernetes may report a lost node"},
	rayv1.ReasonRetrying:          {passes, "Wait for the next attempt. Why the last one failed: {plugin} logs {object}"},
	rayv1.ReasonStopping:          {passes, "Wait for Ray to stop the driver"},
	rayv1.ReasonAwaitingTTL:       {settled, "The cluster goes by itself. To free it now: " + deleteCluster},
	rayv1.ReasonDeploying: {passes, "Wait for Serve's replicas. If this lasts, they may lack CPUs or GPUs: " +
		serveStatus},
	rayv1.ReasonAwaitingProxy: {passes, "Wait. Ray runs a proxy only on the head and beside replicas, so with " +
		`excludeHeadPodFromServeSvc give the head num-cpus: "0"`},
	rayv1.ReasonWaitingForReplicas: {passes, "Wait for the new cluster to have the replicas for its share. " +
		"If this lasts, they may lack CPUs or GPUs: " + serveStatus},
	rayv1.ReasonWaitingForOldPods: {passes, "Wait for the old cluster's pods to go, which makes room for the new ones"},
	rayv1.ReasonMovingTraffic:     {settled, "Wait for the steps to end. To go back: {plugin} abort {object}"},

	rayv1.ReasonSuspended:       {settled, "Set spec.suspend to false to resume it"},
	rayv1.ReasonSuspendComplete: {settled, "Set spec.suspend to false to resume it"},
	rayv1.ReasonIdleSuspended:   {settled, "Set spec.idleSuspend to false to resume it"},

	rayv1.ReasonValidationFailed: {needsHelp, "Correct the field that the message names: {kubectl} edit {object}"},
	rayv1.ReasonQueued:           {passes, "Kueue has not admitted it. See why: {kubectl} describe workloads"},
	rayv1.ReasonQuotaExceeded:    {needsHelp, "Raise the quota, or ask for less: {kubectl} describe resourcequota"},
	rayv1.ReasonCreateRefused: {needsHelp, "Remove the cause of the refusal that the message quotes. If it names the " +
		"operator's account, grant that right"},
	rayv1.ReasonAPIError:  {passes, "The request is repeated. If this lasts: kubectl get --raw '/readyz?verbose'"},
	rayv1.ReasonNameTaken: {needsHelp, "Delete the object that the message names, or give yours another name"},
	rayv1.ReasonDependencyMissing: {needsHelp, "Create or install what the message names. " +
		"The operator then goes on by itself"},
	rayv1.ReasonCertificatesPending: {passes, "Wait for cert-manager. If this lasts: {kubectl} describe certificates"},
	rayv1.ReasonSchedulingGated:     {passes, "Ask the owner of the gate that the message names, such as Kueue"},
	rayv1.ReasonUnschedulable: {needsHelp, "Add a node that fits, or change the pod's requests, selectors or " +
		"tolerations. " + describePod},
	rayv1.ReasonImagePullFailed: {needsHelp, "Check the image's name, and imagePullSecrets. After correcting a " +
		"RayCluster that has no upgradeStrategy, delete the pod too. " + describePod},
	rayv1.ReasonContainerConfigError: {needsHelp, "Create the Secret or ConfigMap that the message names. " +
		"The container then starts by itself"},
	rayv1.ReasonCrashLoop: {needsHelp, "Read why it exits: {kubectl} logs {pod} {container} --previous"},
	rayv1.ReasonPodFailed: {needsHelp, "It is replaced, with growing delays. Read why it ended: " +
		"{kubectl} logs {pod} {container}"},
	rayv1.ReasonNodeLost: {needsHelp, "If the machine is off, delete its Node: kubectl delete node {node}"},
	rayv1.ReasonPodTerminating: {needsHelp, "Look at its node and its finalizers. Once its processes have ended: " +
		"{kubectl} delete pod {pod} --force"},
	rayv1.ReasonDashboardUnreachable: {needsHelp, unreachable},
	rayv1.ReasonUnauthorized: {needsHelp, "The token's Secret has changed since the head started. Restore it, or " +
		"recreate the pods, which ends what runs on them"},

	rayv1.ReasonPodsOutdated: {needsHelp, "Delete those pods, or set " +
		"spec.upgradeStrategy.type to RollingUpdate or Recreate"},
	rayv1.ReasonSurplusWorkers: {needsHelp, "Only the autoscaler removes them. Stop whatever else sets replicas"},
	rayv1.ReasonAutoscalerExited: {needsHelp, "The head is replaced once Ray is idle. Read why the autoscaler ended: " +
		"{kubectl} logs {head} -c autoscaler"},
	rayv1.ReasonNotImplemented: {settled, "No standby is made. Plan for a head that is replaced when it fails"},
	rayv1.ReasonJobEnded:       {settled, "No further pod is made. Free it: " + deleteCluster},
	rayv1.ReasonHeadLost: {needsHelp, "The head ran a job's entrypoint, so it is not replaced. The job's backoffLimit " +
		"gives it a new cluster"},

	rayv1.ReasonClusterNotFound: {needsHelp, "Create the cluster, or correct spec.clusterSelector: " +
		"{kubectl} get rayclusters"},
	rayv1.ReasonAwaitingJobID: {needsHelp, "Submit the job with `ray job submit`, and then set spec.jobId to its id"},
	rayv1.ReasonPendingInRay: {passes, "Ray lacks resources for the entrypoint, or is building its environment: " +
		"{kubectl} exec {head} -- ray status"},
	rayv1.ReasonJobIDInUse:        {passes, "Wait for the other job with this id to end, or leave spec.jobId unset"},
	rayv1.Reason(rayv1.AppFailed): {settled, "Read the entrypoint's last lines: {plugin} logs {object}"},
	rayv1.ReasonOutcomeUnknown:    {settled, "It may have succeeded. Look at the job's output before you run it again"},
	rayv1.Reason(rayv1.SubmissionFailed): {settled, "Ray never had the job. Read the submitter's log: " +
		"{kubectl} logs job/{name}"},
	rayv1.Reason(rayv1.DeadlineExceeded): {settled, "Raise spec.activeDeadlineSeconds, or see how far it came: " +
		"{plugin} logs {object}"},
	rayv1.Reason(rayv1.PreRunningDeadlineExceeded): {settled, "Remove what held up its start, which the message names, " +
		"and create it again"},
	rayv1.Reason(rayv1.JobStatusCheckTimeoutExceeded): {settled, unreachable},
	rayv1.ReasonStopUnconfirmed: {needsHelp, "Its driver may still run. Find it, and end it with `ray job stop`: " +
		"{kubectl} exec {head} -- ray job list"},
	rayv1.ReasonClusterKept: {settled, "Set spec.shutdownAfterJobFinishes in your next job. " +
		"Free this one: " + deleteCluster},
	rayv1.ReasonNoDeletionRuleMatch: {settled, "A rule on jobDeploymentStatus: Failed matches every failure. " +
		"Free this cluster: " + deleteCluster},

	rayv1.ReasonInvalidServeConfig: {needsHelp, "Correct spec.serveConfigV2. The last good config goes on serving"},
	rayv1.ReasonDeployFailed: {needsHelp, "An import or a constructor failed. Correct or revert the spec. " +
		"The whole error: " + serveStatus},
	rayv1.ReasonApplicationUnhealthy: {needsHelp, "Serve replaces the replicas. See why they fail: " + serveStatus},
	rayv1.ReasonNoApplications:       {needsHelp, "Add an application to spec.serveConfigV2"},
	rayv1.ReasonUpgradesDisabled:     {needsHelp, "Set spec.upgradeStrategy.type to NewCluster, or revert the edit"},
	rayv1.ReasonEditNotApplied:       {needsHelp, "Any further edit to the spec applies it, perhaps with a new cluster"},
	rayv1.ReasonSharedStorage:        {needsHelp, "Remove externalStorageNamespace, or change it with the upgrade"},
	rayv1.ReasonGatewayAPIMissing:    {needsHelp, "Install the Gateway API's CRDs, or choose the strategy NewCluster"},
	rayv1.ReasonGatewayNotReady: {needsHelp, "Check gatewayClassName, or gatewayRef and its listener's allowedRoutes: " +
		"{kubectl} describe gateways,httproutes"},
	rayv1.ReasonAwaitingPromotion: {needsHelp, "Try it through the Service {name}-preview-svc. Then: " + decide},
	rayv1.ReasonCanaryCeilingReached: {needsHelp, "Raise or remove clusterUpgradeOptions.canaryTrafficPercent to go on. " +
		"To go back: {plugin} abort {object}"},
	rayv1.ReasonProgressDeadlineExceeded: {needsHelp, "Remove the cause that the message names, or give the rollout up: " +
		"{plugin} abort {object}"},
	rayv1.ReasonAborted: {needsHelp, "The old cluster serves, and this spec is not tried again. Correct or revert it"},
	rayv1.ReasonInitializingTimeout: {needsHelp, "Remove the cause. Then create the service again, " +
		"or suspend and resume it"},

	rayv1.ReasonPreviousJobActive: {settled, "The tick waits for the job below. " +
		"Change spec.concurrencyPolicy if it should not"},
	rayv1.ReasonTickMissed: {settled, "The next tick runs as usual. " +
		"Raise spec.startingDeadlineSeconds to run late ones"},
}
