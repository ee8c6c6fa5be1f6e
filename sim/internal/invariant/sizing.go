package invariant

import (
	"maps"
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file judges the replicas and the pods that a rollout runs: enough for the traffic, and no more than the surge.

const (
	// longestDeparture is how long a step may wait for the spare workers of a cluster that has shrunk.
	longestDeparture = 5 * time.Minute
	// steadyFor is how long a number of replicas must have stood for the operator to know of it.
	steadyFor = 30 * time.Second
)

// isTooSmall reports whether a capacity is less than maxUnavailablePercent allows for a share of the traffic.
func (m *Monitor) isTooSmall(s *service, capacity float64, share int32) bool {
	return share > 0 && !s.was(m.horizon()-time.Minute, func(v *rayv1.RayService) bool {
		return capacity > 0 && capacity+float64(ptr.Deref(stepsOf(v).MaxUnavailablePercent, 0)) >= float64(share)
	})
}

func (m *Monitor) noteReplicas(c *cluster, head *ray.Node) {
	if head.Session == nil {
		return
	}
	if replicas := head.Session.Replicas(); !maps.Equal(replicas, c.replicas) {
		c.replicas, c.replicasSince = replicas, m.now()
	}
}

// checkReplicasForTraffic wants a cluster that gets its first traffic to have its part of the replicas that the old one
// has.
func (m *Monitor) checkReplicasForTraffic(s *service, from, to *cluster) {
	old, fresh := m.Ray.Head(from.latest().UID), m.Ray.Head(to.latest().UID)
	isUndisturbed := max(m.interrupted, m.requestFailed, m.disturbed, from.replicasSince) < m.now()-steadyFor
	if m.witness != nil || !isUndisturbed || !runsAll(fresh) || !maps.Equal(old.Session.Replicas(), from.replicas) ||
		!slices.ContainsFunc(from.pods.all, takesRequests) {
		return
	}
	m.cover(SizedRollout)
	limits, running := s.declared(s.latest()).Limits(), fresh.Session.Replicas()
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		needed := float64(min(from.replicas[name], limits[name].Max)) * fresh.Session.Capacity() / 100
		if float64(running[name]) < math.Floor(needed) {
			m.failf(SizedRollout, "raycluster/%s gets traffic with %d replicas of %s at %g%% of its capacity, beside %d",
				to.name(), running[name], name, fresh.Session.Capacity(), from.replicas[name])
		}
	}
}

// lacksReplicas reports whether a cluster that runs its applications has replicas still to place.
func (m *Monitor) lacksReplicas(c *cluster) bool {
	return slices.ContainsFunc(m.Ray.Head(c.latest().UID).Session.Apps(), (*ray.App).Stuck)
}

// checkGrowth wants a new cluster that has no surge to grow only once the old one's spare workers have gone.
func (m *Monitor) checkGrowth(s *service, c *cluster, head *ray.Node) {
	capacity, status := head.Session.Capacity(), &s.latest().Status
	if capacity < c.capacity {
		c.shrunk = m.now()
	}
	active := s.clusterNamed(status.ActiveServiceStatus.RayClusterName)
	grows := capacity > c.capacity && c.name() == status.PendingServiceStatus.RayClusterName && active != nil
	if !grows || ptr.Deref(stepsOf(s.latest()).MaxUnavailablePercent, 0) == 0 || !m.isInSteps(s, c) ||
		max(m.interrupted, m.requestFailed, m.disturbed) >= active.shrunk || m.now() > active.shrunk+time.Minute {
		return
	}
	m.cover(SizedRollout)
	for i := range active.latest().Spec.WorkerGroupSpecs {
		group := &active.latest().Spec.WorkerGroupSpecs[i]
		workers := active.podsWhere(func(p *pod) bool {
			return p.usable() && rayapi.IsWorker(p.Pod) && p.Labels[rayapi.GroupLabel] == group.GroupName
		})
		isIdle := func(p *pod) bool { node := m.Ray.NodeOf(p.Pod); return node != nil && node.Joined() && node.Idle() }
		// The hosts of a replica go together.
		isSpare := func(p *pod) bool {
			return !slices.ContainsFunc(workers, func(host *pod) bool { return host.replica() == p.replica() && !isIdle(host) })
		}
		if len(workers) > int(ptr.Deref(group.MinReplicas, 0)*group.Hosts()) && slices.ContainsFunc(workers, isSpare) {
			m.failf(SizedRollout, "raycluster/%s grows while raycluster/%s still has the workers that it has freed", c.name(),
				active.name())
		}
	}
}

// checkRecreation wants no pod of an old cluster left when Recreate makes the next.
func (m *Monitor) checkRecreation(s *service, created *cluster) {
	isOtherStrategy := func(v *rayv1.RayService) bool {
		return ptr.Deref(upgradeStrategyOf(v).Type, "") != rayv1.ServiceUpgradeRecreate
	}
	if s.was(m.horizon(), isOtherStrategy) || created.replaces != nil {
		return
	}
	m.cover(SizedRollout)
	for _, c := range s.clusters {
		holdsRoom := func(p *pod) bool { return p.exists() && !p.isOverdue(m.now()) }
		if left := c.podsWhere(holdsRoom); len(left) > 0 && !c.deleted() {
			m.failf(SizedRollout, "rayservice/%s makes raycluster/%s with Recreate, while pod %s is still there", s.name(),
				created.name(), left[0].Name)
		}
	}
}

func (p *pod) isOverdue(now time.Duration) bool {
	return p.DeletionTimestamp != nil && now > elapsed(*p.DeletionTimestamp)
}

// awaitScaling keeps the delay of Serve's autoscaler, and of the release of a rollout's limits, from passing for rest.
func (m *Monitor) awaitScaling(s *service) *Unmet {
	for _, c := range s.clusters {
		head := m.Ray.Head(c.latest().UID)
		if c.deleted() || !head.Healthy() {
			continue
		}
		isRaised := !maps.Equal(head.Session.Config().Limits(), s.declared(s.latest()).Limits())
		upgrading := conditionOf(s.latest().Status.Conditions, rayv1.ConditionUpgradeInProgress)
		if head.Session.Rescales() || isRaised && m.now() < elapsed(upgrading.LastTransitionTime)+2*time.Minute {
			return unmet(Pending, "the replicas of raycluster/%s", c.name())
		}
	}
	if whyOutdated(s.latest()) == rayv1.ReasonWaitingForOldPods {
		return unmet(Pending, "the old pods of rayservice/%s", s.name())
	}
	return nil
}
