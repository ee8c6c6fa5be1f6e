package raycluster

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// This file carries out idleTerminationOptions where Ray's autoscaler cannot.

const (
	usagePollInterval = 30 * time.Second
	// leastNotice is how long this process watches a cluster before it ends it. After a restart the RayJobs that select
	// the cluster are known only once they have been reconciled.
	leastNotice = 10 * time.Second
)

// idleness paces the questions about a cluster's use.
type idleness struct {
	access     rayhead.Access
	generation int64
	nextPoll   time.Time
	// watchedSince is when this process first found the cluster idle.
	watchedSince time.Time
}

func (s *situation) mayBeEndedForIdleness() bool {
	spec, head := &s.cluster.Spec, s.head()
	isOperatorsTask := spec.IdleTerminationOptions != nil && !render.AutoscalerEndsIdleCluster(spec)
	isUp := head != nil && podstate.Ready(head) && s.suspension() == notSuspended
	return isOperatorsTask && isUp && !s.intent.faults.Any()
}

// endIfIdle keeps status.idleSince, and ends the cluster only on an answer that Ray has given in this reconcile.
func endIfIdle(ctx context.Context, p *reconciliation, s *situation) error {
	status, memory := &p.Object.Status, &p.Memory.idleness
	if !s.mayBeEndedForIdleness() || p.Activity == nil {
		status.IdleSince, *memory = nil, idleness{}
		return nil
	}
	if memory.generation == p.Object.Generation && !p.Reached(memory.nextPoll) {
		return nil
	}
	memory.generation, memory.nextPoll = p.Object.Generation, p.Now().Add(usagePollInterval)
	defer func() { p.RequeueAt(memory.nextPoll) }()
	lastUsed, isIdle := askIfIdle(ctx, p, s)
	if !isIdle {
		status.IdleSince, memory.watchedSince = nil, time.Time{}
		return nil
	}
	timeout := timing.Seconds(s.cluster.Spec.IdleTerminationOptions.TimeoutSeconds)
	if status.IdleSince == nil || lastUsed.After(status.IdleSince.Time) {
		status.IdleSince = p.Timestamp()
		p.EventAfterStatus(kube.Normal, kube.ActionReconcile, "RayClusterIdle", fmt.Sprintf(
			"The cluster is idle. Unless it is used, the policy %s applies at %s",
			idlePolicy(s.cluster), obstacle.Time(status.IdleSince.Add(timeout))))
	}
	memory.watchedSince = cmp.Or(memory.watchedSince, p.Now())
	dueAt := latest(timing.After(status.IdleSince.Time, timeout), memory.watchedSince.Add(leastNotice))
	if p.Now().Before(dueAt) {
		memory.nextPoll = earliest(memory.nextPoll, dueAt)
		return nil
	}
	return endIdleCluster(ctx, p)
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// askIfIdle takes a cluster that cannot be asked to be busy. lastUsed covers what began and ended between two polls,
// and what an earlier head may have done.
func askIfIdle(ctx context.Context, p *reconciliation, s *situation) (lastUsed time.Time, isIdle bool) {
	access := &p.Memory.idleness.access
	at, err := access.Target(ctx, &p.Context, s.cluster, s.head())
	if err != nil {
		return time.Time{}, false
	}
	usage, err := p.Activity.Usage(ctx, at)
	if access.Note(err); err != nil || usage.InUse || isSelectedByUnfinishedJob(ctx, p) {
		return time.Time{}, false
	}
	if ray := podstate.Ray(s.head()); ray != nil && ray.State.Running != nil {
		lastUsed = ray.State.Running.StartedAt.Time
	}
	return latest(lastUsed, usage.LastUsed.Truncate(time.Second)), true
}

func isSelectedByUnfinishedJob(ctx context.Context, p *reconciliation) bool {
	for _, key := range p.Borrowers(p.Key(p.Object.Name)) {
		var job rayv1.RayJob
		if err := p.API.Cache.Get(ctx, key, &job); client.IgnoreNotFound(err) != nil {
			return true
		}
		usesIt := job.Spec.ClusterSelector[rayv1.ClusterLabel] == p.Object.Name || job.Status.RayClusterName == p.Object.Name
		if usesIt && !job.Status.JobDeploymentStatus.Final() {
			return true
		}
	}
	return false
}

func idlePolicy(cluster *rayv1.RayCluster) rayv1.IdleTerminationPolicy {
	return cmp.Or(cluster.Spec.IdleTerminationOptions.Policy, rayv1.IdleTerminationSuspend)
}

// endIdleCluster changes the cluster itself, so no status is stored afterwards.
func endIdleCluster(ctx context.Context, p *reconciliation) error {
	since := obstacle.Time(p.Object.Status.IdleSince.Time)
	// Ray took its time to answer, so the cluster may have been edited since it was last confirmed.
	if err := p.ConfirmAgain(ctx); err != nil {
		return err
	}
	if idlePolicy(p.Object) == rayv1.IdleTerminationDelete {
		if err := child.Delete(ctx, &p.Context, "", p.Object); err != nil {
			return err
		}
		p.Eventf(kube.ActionDelete, "DeletedIdleRayCluster", "Deleted the cluster, which had been idle since %s", since)
		return reconciler.ErrStale
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"idleSuspend":true}}`, p.Object.ResourceVersion)
	if err := child.Patch(ctx, &p.Context, "", p.Object.DeepCopy(), patch); err != nil {
		return err
	}
	p.Eventf(kube.ActionUpdate, "SuspendedIdleRayCluster", "Suspended the cluster, which had been idle since %s", since)
	return reconciler.ErrStale
}
