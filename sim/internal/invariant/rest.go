package invariant

import (
	"slices"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file judges whether a system is at rest, and whether the operator leaves it so.

const (
	// quiet is how long nothing may change before a run counts as being at rest.
	quiet = 12 * time.Second
	// longestRetry is how long the operator may wait before it repeats a request that failed.
	longestRetry = 65 * time.Second
)

// noteChange hears of a change to a family, which is nil if it belongs to none.
func (m *Monitor) noteChange(f *family, by apiserver.Actor, describe func() string) {
	m.changed = m.now()
	switch {
	case f == nil:
	case by != apiserver.Operator:
		f.stirred = m.now()
	case m.forbidsWrites && !m.wasStirred(f) && !m.hasWorkDue(f):
		m.failf(BoundedChurn, "all was at rest, yet after a restart the operator %s", describe())
	default:
		f.written, f.lastWrite = m.now(), describe
	}
}

// wasStirred reports whether somebody else has lately changed a family, or a cluster that it uses.
func (m *Monitor) wasStirred(f *family) bool {
	since := m.now() - quiet
	return f.stirred > since || slices.ContainsFunc(m.clustersOf(f), func(c *cluster) bool {
		used := m.familyOf(c.latest())
		return used != f && max(used.stirred, used.written) > since
	})
}

// Restless finds an operator that keeps writing, or a world that has not been quiet for long enough.
func (m *Monitor) Restless() *Unmet {
	for _, f := range m.families {
		if m.now() < f.written+quiet && !m.hasWorkDue(f) {
			return unmet(BoundedChurn, "the operator keeps writing; last it %s", lazily(f.lastWrite))
		}
	}
	mayYetRetry := m.now() < min(m.requestFailed, m.healed)+longestRetry
	if mayYetRetry || m.now() < m.healed+quiet {
		return unmet(Pending, "the operator's last retry")
	}
	if m.now() < m.changed+quiet && !m.neverFallsQuiet() {
		return unmet(Pending, "a time without changes")
	}
	m.cover(BoundedChurn)
	return nil
}

// neverFallsQuiet reports whether a long wait for quiet has been in vain only because some pods keep failing.
func (m *Monitor) neverFallsQuiet() bool {
	isUnexcused := func(f *family) bool { return m.now() < max(f.written, f.stirred)+quiet && !m.hasWorkDue(f) }
	return m.now() > m.healed+longestTimerAwaited && !slices.ContainsFunc(m.families, isUnexcused)
}

// hasWorkDue reports whether the operator has cause to act on a family although nothing else happens.
func (m *Monitor) hasWorkDue(f *family) bool {
	hasFailingPods := func(c *cluster) bool {
		// A restarted operator reads the logs that it quotes anew, and only a few in each reconcile.
		isQuotedAnew := m.forbidsWrites && len(c.podsWhere((*pod).isInCrashLoop)) > 0
		return !c.gone && (m.keepsFailing(c) || m.awaitsReplacement(c) || isQuotedAnew)
	}
	return m.exempt(FailingPods, slices.ContainsFunc(m.clustersOf(f), hasFailingPods)) ||
		m.exempt(TimerDue, m.hasTimerDue(f)) || m.exempt(UnwatchedChild, m.forbidsWrites && f.lostUnwatched)
}

// hasTimerDue reports whether one of a family's timers has passed since the world was last at rest.
func (m *Monitor) hasTimerDue(f *family) bool {
	isDue := func(due time.Duration) bool { return m.forbidsWrites && m.now()-quiet < due && due <= m.now() }
	if j := m.jobs.get(f.root); j != nil {
		return j.was(m.now()-quiet, func(v *rayv1.RayJob) bool { return slices.ContainsFunc(m.timersOf(v), isDue) })
	}
	s := m.services.get(f.root)
	return s != nil && s.was(m.now()-quiet, func(v *rayv1.RayService) bool { return isDue(initializingDeadline(v)) })
}

// awaitsReplacement reports whether a cluster has a dead pod, which the operator keeps for a growing delay.
func (m *Monitor) awaitsReplacement(c *cluster) bool {
	return slices.ContainsFunc(c.pods.all, func(p *pod) bool {
		isBeingReplaced := p.byOperator && p.deleted > m.now()-quiet
		if isKept := p.notDeleted() || isBeingReplaced; !isKept || !rayapi.IsDead(p.Pod) {
			return false
		}
		return rayapi.IsWorker(p.Pod) || !m.hasLostOnlyHead(c)
	})
}

// ForbidWrites makes it a violation if the operator changes a family that nobody else has, until the returned function
// is called.
func (m *Monitor) ForbidWrites() (stop func()) {
	m.forbidsWrites = true
	return func() { m.forbidsWrites = false }
}
