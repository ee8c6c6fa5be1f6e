package invariant

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/validity"
)

// This file judges the operator in the middle of a run. Whenever nothing has happened to a family for a while, and
// nothing has hindered the operator, it must have done what is due and said what is true. So a missing watch, a missing
// requeue or a timer that is too long shows even if some later event makes up for it.

const (
	// patience is how long the operator may take over anything that is due.
	patience = 12 * time.Second
	// patienceWithSlowRay allows for a reconcile that waits for Ray, and for the tries that come before a verdict.
	patienceWithSlowRay = 100 * time.Second
	// secondLook is how long something has to stay wrong. Ray changes without an event, and is only polled.
	secondLook = 4 * time.Second
)

// Hindered says that the operator is down, frozen, behind or struck by a fault.
func (m *Monitor) Hindered() { m.hindered = m.now() }

// Froze says that the leader stands still. Its Lease is then too old to write with, which it takes for a refusal.
func (m *Monitor) Froze(lasts time.Duration) {
	m.apiFailed, m.interrupted = max(m.apiFailed, m.now()+lasts), m.now()
}

// Started says that a new process leads, which remembers nothing.
func (m *Monitor) Started() {
	if m.started, m.hindered = m.now(), m.now(); m.API.Revision() > 0 {
		m.interrupted = m.now()
	}
}

// LookForOverdueWork reports what the operator should have done by now, and returns when to look again.
func (m *Monitor) LookForOverdueWork() (next time.Duration) {
	next = max(secondLook, (m.now()-m.changed)/8)
	for _, f := range m.families {
		if m.now() < m.lastActivity(f)+m.patienceWith(f) {
			f.suspected = never
			continue
		}
		switch found := m.overdueIn(f); {
		case found == nil:
			f.suspected = never
		case f.suspected < m.lastActivity(f):
			f.suspected, next = m.now(), secondLook
		default:
			m.failf(
				found.Property,
				"nothing has happened to it for %s, yet %s",
				(m.now() - m.lastActivity(f)).Round(time.Second),
				found,
			)
		}
	}
	return next
}

// lastActivity is when a family, or a cluster that it uses, last changed, or the operator was last hindered.
func (m *Monitor) lastActivity(f *family) time.Duration {
	last := max(f.written, f.stirred, m.hindered)
	if j := m.jobs.get(f.root); j != nil {
		if c := m.clusterNamed(j.latest().Status.RayClusterName); c != nil {
			used := m.familyOf(c.latest())
			last = max(last, used.written, used.stirred)
		}
	} else if owner := m.cronJobs.get(f.root); owner != nil {
		for _, j := range owner.jobs {
			last = max(last, j.times[len(j.times)-1])
		}
	}
	return last
}

func (m *Monitor) patienceWith(f *family) time.Duration {
	if m.cronJobs.get(f.root) == nil && m.isRaySlow(f) {
		return patienceWithSlowRay
	}
	return patience
}

// isRaySlow reports whether a call to one of a family's clusters has lately failed, or each one takes seconds.
func (m *Monitor) isRaySlow(f *family) bool {
	hasFailedLately := func(name string) bool {
		failed, hasFailed := m.rayFailed[name]
		return hasFailed && m.now() < failed+patienceWithSlowRay
	}
	return m.Settings.DashboardDelay != nil || m.Ray.Faulty() ||
		slices.ContainsFunc(m.clustersOf(f), func(c *cluster) bool {
			return hasFailedLately(headService(c.latest())) ||
				len(c.heads(func(p *pod) bool { return hasFailedLately(p.Name) })) > 0
		})
}

// isPast reports whether a timer of a family's fell due too long ago.
func (m *Monitor) isPast(due time.Duration, f *family) bool {
	return due != kernel.Forever && m.now() > due+m.patienceWith(f)
}

// overdueIn asks for the timers at each look, and for the rest once in each quiet spell.
func (m *Monitor) overdueIn(f *family) *Unmet {
	if found := m.lateIn(f); found != nil || f.audited > m.lastActivity(f) {
		return found
	}
	found := m.untrueIn(f)
	if found == nil {
		f.audited = m.now()
	}
	return found
}

// ownClusters returns the clusters that are members of a family, and have not gone.
func (m *Monitor) ownClusters(f *family) []*cluster {
	var own []*cluster
	for _, c := range m.clusters.all {
		if !c.gone && m.familyOf(c.latest()) == f && isManaged(c.latest().Spec.ManagedBy) {
			own = append(own, c)
		}
	}
	return own
}

func (m *Monitor) lateIn(f *family) *Unmet {
	found := first(m.ownClusters(f), m.lateInCluster)
	if j := m.jobs.get(f.root); j != nil && !j.gone && isManaged(j.latest().Spec.ManagedBy) {
		return cmp.Or(found, m.lateInJob(j))
	}
	if s := m.services.get(f.root); s != nil && !s.gone && isManaged(s.latest().Spec.ManagedBy) {
		return cmp.Or(found, m.lateInService(s))
	}
	if owner := m.cronJobs.get(f.root); owner != nil && !owner.deleted() && m.config.Gates.RayCronJob {
		return m.lateInCronJob(owner)
	}
	return found
}

// untrueIn finds a status that is not true, or an object that is not as its spec asks.
func (m *Monitor) untrueIn(f *family) *Unmet {
	found := cmp.Or(first(m.ownClusters(f), m.auditCluster), m.checkOwedEvents(f))
	if j := m.jobs.get(f.root); j != nil && !j.deleted() && isManaged(j.latest().Spec.ManagedBy) {
		return cmp.Or(found, m.auditJob(j))
	}
	if s := m.services.get(f.root); s != nil && !s.deleted() && isManaged(s.latest().Spec.ManagedBy) {
		return cmp.Or(found, m.auditService(s))
	}
	if owner := m.cronJobs.get(f.root); owner != nil && !owner.deleted() && m.config.Gates.RayCronJob {
		return m.auditCronJob(owner)
	}
	return found
}

// wasRefusedLately reports whether the operator may be backing off from a request that the API server refused.
func (m *Monitor) wasRefusedLately() bool {
	// A creation without an answer may still be applied for a minute, and is not repeated before that.
	return m.now() < max(m.apiFailed, m.foundInvalid, m.missedAccount, m.struck+time.Minute)+longestRetry+patience
}

// isInvalid goes by the oracle's own rules, and not by what the operator says.
func (m *Monitor) isInvalid(v client.Object) bool { return m.faultOf(v) != "" }

// faultOf remembers its answer, since a version never changes.
func (m *Monitor) faultOf(v client.Object) string {
	fault, known := m.faults[v]
	if !known {
		fault = validity.Fault(&m.config, v)
		m.faults[v] = fault
	}
	return fault
}

// isOnceInvalid reports whether an object's present spec is invalid, or was before the object had run.
func isOnceInvalid[T client.Object](m *Monitor, h *history[T]) bool {
	return m.isInvalid(h.latest()) || m.isInvalid(h.versions[h.firstWithItsSpec()])
}

// checkValidity wants the operator to refuse exactly the specs that are invalid.
func checkValidity[T client.Object](m *Monitor, h *history[T], conditions []metav1.Condition) *Unmet {
	v := h.latest()
	valid, name := conditionOf(conditions, rayv1.ConditionSpecValid), describe(v)
	saysInvalid := valid.Status == "False"
	m.cover(EditsLand)
	switch {
	case saysInvalid && !isOnceInvalid(m, h):
		return unmet(Validity, "%s is valid, and the operator refuses it: %s", name, valid.Message)
	case !m.isInvalid(v) || !m.isInvalid(h.versions[h.firstWithItsSpec()]):
		return auditConditions(v)
	case !saysInvalid && !m.exempt(PrunedReason, m.API.KubeRayCRDs && len(conditions) == 0):
		return unmet(Validity, "%s does not say that it is invalid, although it has %s", name, m.faultOf(v))
	}
	m.cover(Validity)
	kind := kinds.Of(v).Kind
	return cmp.Or(m.checkWarned(v, "Invalid"+kind+"Spec", "Invalid"+kind+"Metadata"), auditConditions(v))
}

// checkWarned wants one of some warnings to have been recorded. A fault may end a process between a status and the
// event that follows it.
func (m *Monitor) checkWarned(v client.Object, reasons ...string) *Unmet {
	wasGiven := func(reason string) bool { return m.warned[warning{v.GetUID(), reason}] }
	if slices.ContainsFunc(reasons, wasGiven) ||
		m.exempt(LostWarning, m.interrupted >= elapsed(v.GetCreationTimestamp())) {
		return nil
	}
	return unmet(WaitingExplained, "%s has had no warning %s", describe(v), reasons[0])
}
