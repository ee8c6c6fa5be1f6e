package invariant

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/network"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// This file judges the size and the time of each step of a RayService's rollout.

const (
	// drainTime is how long a cluster keeps its capacity after traffic has left it.
	drainTime = 10 * time.Second
	// downAfter is how long an active cluster must have failed to serve before the steps are skipped.
	downAfter = 2 * time.Minute
	// serviceDeletionBound is how long a deleted service may wait for its clusters.
	serviceDeletionBound = 6 * time.Minute
)

func stepsOf(v *rayv1.RayService) rayv1.ClusterUpgradeOptions {
	strategy := ptr.Deref(v.Spec.UpgradeStrategy, rayv1.RayServiceUpgradeStrategy{})
	return ptr.Deref(strategy.ClusterUpgradeOptions, rayv1.ClusterUpgradeOptions{})
}

// isInSteps reports whether a service has upgraded incrementally, with the same steps, for as long as it has had c.
func (m *Monitor) isInSteps(s *service, c *cluster) bool {
	steps := stepsOf(s.latest())
	return m.witness == nil && m.routeOf(s) != nil && !c.leftByKubeRay && !s.was(c.born, func(v *rayv1.RayService) bool {
		other := stepsOf(v)
		return !m.isIncremental(v) || m.isInvalid(v) || !ptr.Equal(other.StepSizePercent, steps.StepSizePercent) ||
			!ptr.Equal(other.MaxSurgePercent, steps.MaxSurgePercent) ||
			!ptr.Equal(other.IntervalSeconds, steps.IntervalSeconds) ||
			!ptr.Equal(other.MaxUnavailablePercent, steps.MaxUnavailablePercent)
	})
}

// checkStep judges a change of the route that moves a part of the traffic from one cluster to another.
func (m *Monitor) checkStep(s *service, from, to *cluster, moved int32) {
	from.lastMove, to.lastMove = m.now(), m.now()
	// A service that its queue has stopped keeps one cluster, and has no requests to move.
	isStopped := isSuspended(&from.latest().Spec) || isSuspended(&to.latest().Spec) ||
		s.was(m.horizon(), func(v *rayv1.RayService) bool { return isSuspended(&v.Spec.RayClusterSpec) })
	if from.deleted() || isStopped || !m.isInSteps(s, from) || !m.isInSteps(s, to) {
		return
	}
	m.cover(TimersFire)
	steps, head := stepsOf(s.latest()), m.Ray.Head(to.latest().UID)
	// The steps may be skipped once the service has not served for long.
	skipsSteps := s.shares[to] == 100 && s.was(m.horizon(), func(v *rayv1.RayService) bool {
		serving := conditionOf(v.Status.Conditions, rayv1.ConditionServing)
		return serving.Status == "False" && m.now() >= elapsed(serving.LastTransitionTime)+downAfter
	})
	isHurried := wasAborted(s, from) || s.was(m.horizon(), isAborted)
	switch {
	case skipsSteps, s.shares[to] == 100 && from.headWasLost,
		s.shares[to] == 100 && to.replaces == from && m.lostAHead(from):
	case m.Settings.GatewayAPI == scenario.GatewayStalled:
		m.failf(ServedTraffic, "the traffic of rayservice/%s moves, although no controller has accepted its route", s.name())
	case moved > ptr.Deref(steps.StepSizePercent, 0) && !isHurried:
		m.failf(ServedTraffic, "one step moved %d%% of the traffic of rayservice/%s", moved, s.name())
	case s.abort.kept == to && isAborted(s.latest()) && s.abort.at < m.horizon() && s.shares[to] < int32(to.capacity) &&
		runsAll(head) && head.Session.Capacity() == 100:
		m.failf(GuardedRollout, "after an abort, raycluster/%s takes back only a part of the traffic", to.name())
	case m.now() < max(from.lastStep, to.lastStep)+seconds(ptr.Deref(steps.IntervalSeconds, 0)) &&
		m.interrupted < to.born && !isHurried:
		m.failf(TimersFire, "the traffic of rayservice/%s moved again before intervalSeconds had passed", s.name())
	case runsAll(head) && m.isTooSmall(s, head.Session.Capacity(), s.shares[to]):
		m.failf(
			ServedTraffic,
			"raycluster/%s gets %d%% of the traffic, and has %g%% of its capacity",
			to.name(),
			s.shares[to],
			head.Session.Capacity(),
		)
	}
	from.lastStep, to.lastStep = m.now(), m.now()
	from.formerShare = s.shares[from] + moved
}

// checkReceiver wants a cluster that gains traffic to have had a pod for it just now, whatever a cache shows.
func (m *Monitor) checkReceiver(s *service, to *cluster) {
	hadOne := func(p *pod) bool { return p.readyUntil >= m.now()-time.Second }
	if len(to.podsWhere(hadOne)) == 0 && m.interrupted < m.horizon()-time.Minute {
		m.failf(ServedTraffic, "traffic of rayservice/%s moved to raycluster/%s, which has no ready pod", s.name(), to.name())
	}
}

// checkResize judges the capacity in a config that a cluster has just taken.
func (m *Monitor) checkResize(s *service, c *cluster, head *ray.Node) {
	capacity := head.Session.Capacity()
	before := c.capacity
	if c.capacity = capacity; !m.isInSteps(s, c) {
		return
	}
	makesRoom := ptr.Deref(stepsOf(s.latest()).MaxUnavailablePercent, 0) > 0
	if capacity < before && capacity < float64(c.formerShare) && !makesRoom &&
		m.now() < c.lastStep+drainTime && m.interrupted < c.born {
		m.failf(TimersFire, "raycluster/%s lost capacity within %s of losing the traffic for it", c.name(), drainTime)
	}
	status := &s.latest().Status
	active, pending := s.clusterNamed(status.ActiveServiceStatus.RayClusterName),
		s.clusterNamed(status.PendingServiceStatus.RayClusterName)
	if c != pending || active == nil || capacity <= before || !m.isInSteps(s, active) || m.requestFailed >= c.born ||
		m.lostAHead(active) || active.headWasLost || s.was(c.born, isRollingBack) {
		return
	}
	if surge := ptr.Deref(stepsOf(s.latest()).MaxSurgePercent, 100); active.capacity+capacity > float64(100+surge) {
		m.failf(ServedTraffic, "the clusters of rayservice/%s run %g%% and %g%% of its replicas, which exceeds the surge",
			s.name(), active.capacity, capacity)
	}
}

func isRollingBack(v *rayv1.RayService) bool {
	return isTrue(v.Status.Conditions, rayv1.ConditionRollbackInProgress)
}

// checkWeights wants a route that the operator writes to divide all of the traffic.
func (m *Monitor) checkWeights(s *service) {
	route, total := m.routeOf(s), int32(0)
	if route == nil {
		return
	}
	for _, backend := range network.BackendsOf(route) {
		total += backend.Weight
	}
	if total != 100 {
		m.failf(ServedTraffic, "the weights in the route of rayservice/%s add up to %d", s.name(), total)
	}
}

func (m *Monitor) lateInService(s *service) *Unmet {
	v, f := s.latest(), m.familyOf(s.latest())
	if s.deleted() {
		if !slices.ContainsFunc(s.clusters, func(c *cluster) bool { return !c.gone }) {
			return m.lateDeletion(v, 0)
		}
		return m.lateDeletion(v, serviceDeletionBound)
	}
	if m.wasRefusedLately() {
		return nil
	}
	m.cover(TimersFire)
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	pending := s.clusterNamed(v.Status.PendingServiceStatus.RayClusterName)
	for _, c := range s.clusters {
		isKept := !c.deleted() && c != active && c != pending
		hasTraffic := !wantsNoCluster(v) && (s.shares[c] > 0 || m.isSelected(s, c))
		losesItsPods := active == nil && isSuspended(&c.latest().Spec) && len(c.podsWhere((*pod).exists)) > 0
		if isKept && !hasTraffic && !losesItsPods && m.isPast(m.retirementOf(s, c), f) {
			return unmet(TimersFire, "rayservice/%s keeps raycluster/%s beyond its deletion delay", v.Name, c.name())
		}
	}
	if wantsNoCluster(v) || isOnceInvalid(m, &s.history) {
		return nil
	}
	if m.isPast(initializingDeadline(v), f) && active == nil {
		return unmet(TimersFire, "the initializing timeout of rayservice/%s has passed without effect", v.Name)
	}
	if found := cmp.Or(m.lateReplacement(s, active, pending), m.lateDeadline(s, pending)); found != nil {
		return found
	}
	serving := conditionOf(v.Status.Conditions, rayv1.ConditionServing)
	if serving.Status == "False" && m.isPast(elapsed(serving.LastTransitionTime)+downAfter, f) && pending != nil &&
		m.isPolled(pending) {
		return m.checkStrandedTraffic(s)
	}
	return m.lateStep(s, active, pending)
}

// retirementOf is when a superseded cluster is due to be deleted. The delay counts from a mark on the cluster, which
// is made as soon as the cluster is superseded, and again if it is lost.
func (m *Monitor) retirementOf(s *service, c *cluster) time.Duration {
	v := s.latest()
	if v.Spec.Suspend {
		return never
	}
	since := m.lastActivity(m.familyOf(v))
	if marked, err := time.Parse(time.RFC3339, c.latest().Annotations["raykeeper.io/superseded-at"]); err == nil {
		since = m.now() - m.Kernel.Now().Sub(marked)
	}
	return since + seconds(ptr.Deref(v.Spec.RayClusterDeletionDelaySeconds, 60))
}

// lateStep finds a rollout that stands still although both of its clusters work.
func (m *Monitor) lateStep(s *service, active, pending *cluster) *Unmet {
	v := s.latest()
	works := func(c *cluster) bool {
		return m.isPolled(c) && runsAll(m.Ray.Head(c.latest().UID)) && slices.ContainsFunc(c.pods.all, takesRequests)
	}
	if active == nil || pending == nil || !m.upgrades(v) || !works(active) || !works(pending) || !s.fits(pending, v) ||
		m.Ray.Head(pending.latest().UID).Session.Config().Fingerprint() != s.configOf(v) {
		return nil
	}
	if m.isPaused(s, pending) || m.lacksReplicas(pending) {
		return nil
	}
	due := m.lastActivity(m.familyOf(v))
	if ptr.Deref(stepsOf(v).MaxUnavailablePercent, 0) > 0 {
		due += longestDeparture
	}
	if m.isIncremental(v) {
		if m.Settings.GatewayAPI != "" || m.lacksListener(v) {
			return nil
		}
		interval := seconds(ptr.Deref(stepsOf(v).IntervalSeconds, 0))
		if isAborted(v) {
			interval = 0
		}
		due = max(due, pending.lastMove+max(drainTime, interval))
	}
	if m.isPast(due, m.familyOf(v)) {
		return unmet(TimersFire, "both clusters of rayservice/%s serve, and its rollout takes no step", v.Name)
	}
	return nil
}

// sentConfig is a Serve config that a head has taken.
type sentConfig struct {
	head        *ray.Node
	fingerprint string
	limits      map[string]ray.Limits
	at          time.Duration
}

// checkRepetition wants no head sent what it is known to have, since that would cancel an import.
func (m *Monitor) checkRepetition(s *service, c *cluster, head *ray.Node) {
	config := head.Session.Config()
	last, sent := c.lastConfig, sentConfig{head, config.Fingerprint(), config.Limits(), m.now()}
	c.lastConfig = sent
	isSame := last.head == head && last.fingerprint == sent.fingerprint && c.capacity == head.Session.Capacity() &&
		maps.Equal(last.limits, sent.limits)
	wasInDoubt := max(m.interrupted, m.requestFailed, m.rayFaulted) > last.at-longestRetry
	if isSame && !wasInDoubt && !s.was(c.born, func(v *rayv1.RayService) bool {
		return v.Spec.ServeConfigV2 != s.latest().Spec.ServeConfigV2 || m.isIncremental(v) != m.isIncremental(s.latest())
	}) {
		m.failf(BoundedChurn, "raycluster/%s was sent the Serve config that it already had", c.name())
	}
}
