package invariant

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file judges idle termination, where it is the operator's to do.

// usagePoll is how often the operator asks whether a cluster is idle.
const usagePoll = 30 * time.Second

func isOperatorsToEnd(spec *rayv1.RayClusterSpec) bool {
	choosesV2 := ptr.Equal(ptr.Deref(spec.AutoscalerOptions, rayv1.AutoscalerOptions{}).Version, new(rayv1.AutoscalerV2))
	isAutoscalers := isOn(spec.EnableInTreeAutoscaling) && choosesV2 && rayapi.IsAtLeast(spec.RayVersion, "2.60")
	return spec.IdleTerminationOptions != nil && !isAutoscalers
}

// usedUntil returns when a cluster was last in use, leaving out what began after a time. It is Forever for one that is.
func (m *Monitor) usedUntil(c *cluster, unseenAfter time.Duration) time.Duration {
	last := c.times[0]
	for _, run := range m.Ray.Jobs() {
		isSeen := run.Via.Cluster == c.latest().UID && run.Record.StartTime.Sub(kernel.Epoch) < unseenAfter
		switch {
		case !isSeen:
		case run.Ended():
			last = max(last, run.Record.EndTime.Sub(kernel.Epoch))
		case run.Session.Head() != nil:
			return kernel.Forever
		}
	}
	isNeeded := slices.ContainsFunc(m.jobs.all, func(j *job) bool {
		usesIt := func(v *rayv1.RayJob) bool { return v.Spec.ClusterSelector[rayapi.ClusterLabel] == c.name() }
		isKnown := j.times[0] < unseenAfter && isManaged(j.latest().Spec.ManagedBy)
		hasAlways := !j.was(0, func(v *rayv1.RayJob) bool { return !usesIt(v) })
		return isKnown && hasAlways && !j.deleted() && !isFinal(j.latest().Status.JobDeploymentStatus)
	})
	if isNeeded {
		return kernel.Forever
	}
	return last
}

// checkIdleEnd judges the operator's suspension or deletion of a user's cluster, given as it was before.
func (m *Monitor) checkIdleEnd(c *cluster, old *rayv1.RayCluster, policy rayv1.IdleTerminationPolicy) {
	m.cover(JustifiedDeletion)
	options := old.Spec.IdleTerminationOptions
	switch {
	case !isOperatorsToEnd(&old.Spec) || options.Policy != policy:
		m.failf(JustifiedDeletion, "the operator applied %s to raycluster/%s, which is its user's", policy, c.name())
	case m.witness != nil:
	case m.usedUntil(c, m.horizon()-time.Second)+seconds(options.TimeoutSeconds) > m.now()+time.Second:
		m.failf(JustifiedDeletion, "raycluster/%s was ended, although it had not been idle for its timeout", c.name())
	case m.rayAnswered[headService(old)] < m.horizon():
		m.failf(JustifiedDeletion, "raycluster/%s was ended as idle without an answer from Ray", c.name())
	}
}

// checkIdleness waits for an idle cluster to be ended, and finds one that is overdue.
func (m *Monitor) checkIdleness(c *cluster) *Unmet {
	v, f := c.latest(), m.familyOf(c.latest())
	head := m.Ray.Head(v.UID)
	isUp := m.needsItsPods(c) && head.Answers() && len(c.heads((*pod).ready)) > 0
	// A head that was left running may listen on another port than its Service has since been given.
	isLeftRunning := func(p *pod) bool { return p.usable() && c.mayBeOutdated(p) }
	isOutOfReach := len(c.heads(isLeftRunning)) > 0 && m.rayFailed[headService(v)] > m.rayAnswered[headService(v)]
	if !isOperatorsToEnd(&v.Spec) || !isUp || isOutOfReach || m.witness != nil {
		return nil
	}
	usedUntil := m.usedUntil(c, kernel.Forever)
	isSelected := func(j *job) bool {
		selects := j.latest().Spec.ClusterSelector[rayapi.ClusterLabel] == v.Name
		return selects && !j.gone && !isFinal(j.latest().Status.JobDeploymentStatus)
	}
	if usedUntil == kernel.Forever && v.Status.IdleSince != nil {
		return unmet(Pending, "the operator to see that raycluster/%s is in use", v.Name)
	}
	if usedUntil == kernel.Forever || slices.ContainsFunc(m.jobs.all, isSelected) {
		return nil
	}
	for _, j := range m.jobs.all {
		usedUntil = max(usedUntil, j.times[len(j.times)-1], m.familyOf(j.latest()).stirred)
	}
	since := max(usedUntil, m.lastActivity(f), m.healed, m.rayFailed[headService(v)])
	if m.cover(TimersFire); m.isPast(since+usagePoll+seconds(v.Spec.IdleTerminationOptions.TimeoutSeconds)+patience, f) &&
		!m.isRaySlow(f) {
		return unmet(TimersFire, "raycluster/%s has been idle for longer than its timeout", v.Name)
	}
	return unmet(Pending, "the end of an idle cluster")
}
