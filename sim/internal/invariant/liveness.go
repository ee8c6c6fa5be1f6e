package invariant

import (
	"cmp"
	"slices"
	"time"

	"github.com/raykeeper/raykeeper/sim/internal/kernel"
)

const (
	// longestTimerAwaited is how far ahead a deadline is still waited for.
	longestTimerAwaited = 15 * time.Minute
	// timerSlack is how late a timer may fire without that being asked about.
	timerSlack = 5 * time.Second
)

// Healed says that every fault has ended.
func (m *Monitor) Healed() { m.healed = m.now() }

// first returns the first violation that judge finds, or else the first thing that is pending.
func first[T any](all []T, judge func(T) *Unmet) *Unmet {
	var pending *Unmet
	for _, entry := range all {
		if found := judge(entry); found != nil && found.Property != Pending {
			return found
		} else if pending == nil {
			pending = found
		}
	}
	return pending
}

func firstOf(found ...*Unmet) *Unmet {
	return first(found, func(v *Unmet) *Unmet { return v })
}

// Unexplained finds a lasting fault of the world that has spread, or that no status explains.
func (m *Monitor) Unexplained() *Unmet {
	if found := first(m.services.all, m.checkStrandedTraffic); found != nil {
		return found
	}
	return first(m.clusters.all, func(c *cluster) *Unmet {
		if !m.needsItsPods(c) {
			return nil
		}
		found := m.obstaclesOf(c)
		if found.lostUntil > m.now() {
			return unmet(Pending, "a lost node")
		}
		if !found.lasting {
			return nil
		}
		return cmp.Or(m.checkHeadcount(c, found), m.checkExplanation(c, found))
	})
}

// Unsettled finds something that has not converged, or that keeps changing.
func (m *Monitor) Unsettled() *Unmet {
	found := firstOf(m.undeleted(), m.unadopted(), m.checkQueues(),
		first(m.clusters.all, m.checkCluster), first(m.jobs.all, m.checkJob), first(m.services.all, m.checkService))
	if found != nil {
		return found
	}
	return m.Restless()
}

// FollowsAnAttempt reports whether an attempt has ended so lately that the next, or the stopping of its driver, may
// still be under way.
func (m *Monitor) FollowsAnAttempt() bool {
	hasJustEnded := func(a *attempt) bool { return a.isOver && m.now() < a.over+patientStopBound+patienceWithSlowRay }
	return slices.ContainsFunc(m.jobs.all, func(j *job) bool { return slices.ContainsFunc(j.attempts, hasJustEnded) })
}

// awaitTimer is nil for a timer that is far off, and a violation for one that is overdue.
func (m *Monitor) awaitTimer(due time.Duration, overdue func() *Unmet) *Unmet {
	switch {
	case due == kernel.Forever || due > max(m.now(), m.healed+longestTimerAwaited):
		return nil
	case m.now() < due+timerSlack:
		return unmet(Pending, "a timer")
	}
	return overdue()
}
