package rollout

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

// Summary is the result of a reconcile.
type Summary struct {
	Status rayv1.RayServiceStatus
	// RequeueAt is when the next reconcile has something to do that no event would announce, or zero.
	RequeueAt time.Time
	// Event is to be recorded once the status has been stored.
	Event Event
}

// result is a plan that has been carried out.
type result struct {
	*Observation
	plan    *Plan
	outcome Outcome
	// active and pending are the clusters in their final roles.
	active, pending *ClusterPlan
}

// Summarize returns the status that follows from an observation, its plan, and how carrying that out went.
func Summarize(seen *Observation, plan *Plan, outcome Outcome) Summary {
	r := result{Observation: seen, plan: plan, outcome: outcome}
	r.active, r.pending = plan.Roles(outcome)

	status := seen.Status
	status.Conditions = slices.Clone(status.Conditions)
	write := conditions.Writer{List: &status.Conditions, Generation: seen.Generation, Now: seen.Now}
	status.ActiveServiceStatus, status.PendingServiceStatus = r.statusOf(r.active), r.statusOf(r.pending)
	status.NumServeEndpoints = r.endpoints()

	progress, outdated := r.progress(&status), r.whyNotUpToDate()
	lateAt := r.deadline(progress)
	if !lateAt.IsZero() && !seen.Now.Before(lateAt) {
		outdated, lateAt = r.late(outdated), time.Time{}
	}
	status.Rollout = explain(progress, outdated)
	notServing := r.whyNotServing(outdated)
	setUnless(write, rayv1.ConditionServing, rayv1.ReasonServing, notServing)
	setUnless(write, rayv1.ConditionUpToDate, rayv1.ReasonUpToDate, outdated)
	headline := notServing.Or(outdated)
	if plan.Phase == Frozen || r.active.Health.Rejected.Exists() {
		// A mistake in the spec comes first, since the user has just made it.
		headline = outdated
	}
	status.Reason = cmp.Or(headline.Reason, rayv1.ReasonServing)
	status.Message = conditions.Shorten(headline.Message, conditions.MessageLimit)

	r.setReady(&status, write, headline)
	deadline := r.initializingDeadline(&status)
	if !deadline.IsZero() && !seen.Now.Before(deadline) {
		r.timeOut(&status, write, headline)
	}
	r.setUpgradeConditions(&status, write)

	requeueAt := earliest(deadline, lateAt, plan.Traffic.NextStepAt, plan.Active.Delivery.Until,
		plan.Pending.Delivery.Until)
	event := r.announce(&status)
	if namesOf(&status) != namesOf(&seen.Status) {
		requeueAt = seen.Now
	}
	return Summary{Status: status, RequeueAt: requeueAt, Event: event}
}

func namesOf(status *rayv1.RayServiceStatus) [2]string {
	return [2]string{status.ActiveServiceStatus.RayClusterName, status.PendingServiceStatus.RayClusterName}
}

// setUnless makes a condition True, unless there is an obstacle.
func setUnless(write conditions.Writer, kind rayv1.ConditionType, reason rayv1.Reason, found obstacle.Obstacle) {
	write.Set(kind, !found.Exists(), cmp.Or(found.Reason, reason), found.Message)
}

// noCluster is an empty entry as the API server returns it. The zero value is equal too, but only by a comparison that
// would be the largest cost of each poll.
var noCluster = rayv1.ServeClusterStatus{RayClusterStatus: rayv1.RayClusterStatus{
	DesiredCPU: resource.MustParse("0"), DesiredMemory: resource.MustParse("0"),
	DesiredGPU: resource.MustParse("0"), DesiredTPU: resource.MustParse("0"),
}}

// statusOf returns a cluster's entry in the status.
func (r *result) statusOf(cluster *ClusterPlan) rayv1.ServeClusterStatus {
	if !cluster.isNamed() {
		return noCluster
	}
	status := cluster.Status
	status.TargetCapacity = cluster.Capacity
	if cluster.Ray != nil {
		status.Applications = cluster.Ray.Applications
	} else if cluster.Exists() {
		status.Applications = nil
	}
	if r.outcome.TrafficApplied {
		r.recordTraffic(&status)
	}
	if r.isFreeOfRoute() {
		status.TrafficRoutedPercent, status.LastTrafficMigratedTime = nil, nil
		if cluster.hasItsConfig() {
			status.TargetCapacity = nil
		}
	}
	return status
}

func (r *result) recordTraffic(status *rayv1.ServeClusterStatus) {
	traffic := &r.plan.Traffic
	if traffic.Resize.Cluster == status.RayClusterName {
		status.TargetCapacity = new(traffic.Resize.Capacity)
	}
	var percent int32
	at := slices.IndexFunc(traffic.Weights, func(weight Weight) bool { return weight.Cluster == status.RayClusterName })
	if at >= 0 {
		percent = traffic.Weights[at].Percent
	} else if hasLeftRoute := len(traffic.Weights) > 0 && status.TrafficRoutedPercent != nil; !hasLeftRoute {
		return
	}
	if ptr.Deref(status.TrafficRoutedPercent, 0) != percent {
		status.LastTrafficMigratedTime = timing.Timestamp(cmp.Or(r.outcome.TrafficAppliedAt, r.Now))
	}
	status.TrafficRoutedPercent = &percent
}

// usesRoute reports whether clients come through a route, now that the plan has been carried out.
func (r *result) usesRoute() bool {
	routeWasDeleted := r.plan.Traffic.DeleteRoute && r.outcome.TrafficApplied
	routeIsLeft := r.Route.Exists && !routeWasDeleted
	return r.Spec.Incremental() || routeIsLeft
}

// isFreeOfRoute reports whether the service is known to have no route, and to want none.
func (r *result) isFreeOfRoute() bool {
	return r.plan.Phase != Frozen && !r.usesRoute() && !r.Route.Unreadable.Exists()
}

func (r *result) endpoints() int32 {
	switch {
	case !r.usesRoute():
		return r.ServeServiceEndpoints
	case !r.active.Exists():
		// No route leads to the first cluster before it is promoted.
		return 0
	default:
		return r.active.BackendEndpoints + r.pending.BackendEndpoints
	}
}

// setReady keeps KubeRay's Ready condition, which depends on endpoints alone.
func (r *result) setReady(status *rayv1.RayServiceStatus, write conditions.Writer, headline obstacle.Obstacle) {
	if r.plan.Phase == Frozen {
		write.Set(rayv1.ConditionReady, false, rayv1.ReasonValidationFailed, r.Spec.Invalid)
		return
	}
	status.ServiceStatus = ""
	switch {
	case status.NumServeEndpoints > 0:
		status.ServiceStatus = rayv1.ServiceRunning
		write.Set(rayv1.ConditionReady, true, rayv1.ReasonNonZeroEndpoints, "")
	case r.plan.Phase == Held:
		write.Set(rayv1.ConditionReady, false, r.Spec.Held.Reason, r.Spec.Held.Message)
	case r.hasBeenReady():
		write.Set(rayv1.ConditionReady, false, rayv1.ReasonZeroEndpoints, headline.Message)
	default:
		if couldNotStart(conditions.Find(status.Conditions, rayv1.ConditionReady)) {
			// The initializing timeout counts from this condition's time, and starts once the service may.
			write.Remove(rayv1.ConditionReady)
		}
		write.Set(rayv1.ConditionReady, false, rayv1.ReasonInitializing, headline.Message)
	}
}

// couldNotStart reports whether a Ready condition, which may be nil, is that of an invalid or a held service.
func couldNotStart(ready *metav1.Condition) bool {
	reasons := []rayv1.Reason{rayv1.ReasonValidationFailed, rayv1.ReasonQueued, rayv1.ReasonSuspended}
	return ready != nil && slices.Contains(reasons, rayv1.Reason(ready.Reason))
}

func (r *result) hasBeenReady() bool {
	switch before := conditions.Find(r.Status.Conditions, rayv1.ConditionReady); {
	case before == nil:
		return false
	case couldNotStart(before):
		lostItsCluster := conditions.HasReason(r.Status.Conditions, rayv1.ConditionUpgradeInProgress,
			rayv1.ReasonNoActiveCluster)
		return r.Status.ActiveServiceStatus.RayClusterName != "" || lostItsCluster
	default:
		return before.Reason != string(rayv1.ReasonInitializing)
	}
}

func (r *result) setUpgradeConditions(status *rayv1.RayServiceStatus, write conditions.Writer) {
	const upgrading = rayv1.ConditionUpgradeInProgress
	hasActive := status.ActiveServiceStatus.RayClusterName != ""
	hasPending := status.PendingServiceStatus.RayClusterName != ""
	before := conditions.Find(status.Conditions, upgrading)
	switch {
	case hasActive && hasPending:
		write.Set(upgrading, true, rayv1.ReasonBothClustersExist, "")
	case hasActive:
		write.Set(upgrading, false, rayv1.ReasonNoPendingCluster, "")
	case before == nil, before.Reason == string(rayv1.ReasonInitializing):
		write.Set(upgrading, false, rayv1.ReasonInitializing, "")
	default:
		write.SetUnknown(upgrading, rayv1.ReasonNoActiveCluster, "")
	}

	if r.plan.Phase == RollingBack && hasPending {
		reason := rayv1.ReasonDesiredSpecChanged
		if r.isAborted(&r.active.Cluster) {
			reason = rayv1.ReasonAborted
		}
		write.Set(rayv1.ConditionRollbackInProgress, true, reason, "")
	} else if r.plan.Phase != Frozen {
		write.Remove(rayv1.ConditionRollbackInProgress)
	}
}
