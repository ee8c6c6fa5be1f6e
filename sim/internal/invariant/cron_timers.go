package invariant

import (
	"cmp"
	"slices"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
)

// This file finds a RayCronJob that has let a tick pass, keeps too many jobs, or misreports either.

// lastTick is the latest tick for which a job has been made, or else the time of creation.
func (owner *cronJob) lastTick() time.Time {
	if len(owner.jobs) == 0 {
		return owner.latest().CreationTimestamp.Time
	}
	// Jobs that it has adopted are older than it, and its schedule starts with it.
	return slices.MaxFunc([]time.Time{tickOf(owner.jobs[len(owner.jobs)-1]), owner.latest().CreationTimestamp.Time},
		time.Time.Compare)
}

func (owner *cronJob) isHeldByForbid() bool {
	return owner.latest().Spec.ConcurrencyPolicy == rayv1.ForbidConcurrent && slices.ContainsFunc(owner.jobs, isUnfinished)
}

// lateInCronJob looks only at ticks that came while nothing was in their way, which no starting deadline excuses.
func (m *Monitor) lateInCronJob(owner *cronJob) *Unmet {
	v, f := owner.latest(), m.familyOf(owner.latest())
	if v.Spec.Suspend || m.isInvalid(v) || owner.isHeldByForbid() || m.wasRefusedLately() {
		return nil
	}
	m.cover(TimersFire)
	schedule, calmSince := scheduleOf(v), kernel.Epoch.Add(m.lastActivity(f))
	tick := schedule.Next(owner.lastTick())
	for v.Spec.StartingDeadlineSeconds != nil && !tick.IsZero() && tick.Before(calmSince) {
		tick = schedule.Next(tick)
	}
	if !tick.IsZero() && m.isPast(tick.Sub(kernel.Epoch), f) {
		return unmet(TimersFire, "raycronjob/%s has made no job for %s", v.Name, tick.UTC().Format(time.TimeOnly))
	}
	return nil
}

func (m *Monitor) auditCronJob(owner *cronJob) *Unmet {
	v := owner.latest()
	status := claims{about: v}
	if found := checkValidity(m, &owner.history, v.Status.Conditions); found != nil || m.wasRefusedLately() {
		return found
	}
	if !m.API.KubeRayCRDs {
		claim(&status, "observedGeneration", v.Status.ObservedGeneration, v.Generation)
		reason := rayv1.Reason(conditionOf(v.Status.Conditions, rayv1.ConditionReady).Reason)
		claim(&status, "whether it is suspended", isTrue(v.Status.Conditions, rayv1.ConditionSuspended),
			v.Spec.Suspend && !m.isInvalid(v))
		claim(&status, "Ready", isTrue(v.Status.Conditions, rayv1.ConditionReady), reason == rayv1.ReasonScheduled)
	}
	// An edit just as a job is made refuses the status that records its tick, and may keep that from being tried again.
	edited := owner.times[owner.firstWithItsSpec()]
	if len(owner.jobs) > 0 && m.interrupted == never && owner.jobs[len(owner.jobs)-1].times[0] > edited+time.Second {
		claim(
			&status,
			"lastScheduleTime",
			cmp.Or(v.Status.LastScheduleTime, &v.CreationTimestamp).Unix(),
			owner.lastTick().Unix(),
		)
	}
	for _, j := range owner.jobs {
		isStored := v.Status.LastScheduleTime != nil && !tickOf(j).After(v.Status.LastScheduleTime.Time)
		if !j.deleted() && isStored && owner.isBeyondLimit(v, j, (*job).exists) {
			return unmet(NoLeaks, "raycronjob/%s keeps rayjob/%s beyond its history limit", v.Name, j.name())
		}
	}
	return status.untrue
}

func (j *job) exists() bool { return !j.deleted() }

// isBeyondLimit reports whether a finished job has as many newer ones with its outcome as a version keeps.
func (owner *cronJob) isBeyondLimit(v *rayv1.RayCronJob, j *job, counts func(*job) bool) bool {
	state, limit := j.latest().Status.JobDeploymentStatus, v.Spec.SuccessfulJobsHistoryLimit
	if state == rayv1.JobDeploymentFailed {
		limit = v.Spec.FailedJobsHistoryLimit
	}
	newer := int32(0)
	for _, other := range owner.jobs {
		if counts(other) && other.latest().Status.JobDeploymentStatus == state && tickOf(other).After(tickOf(j)) {
			newer++
		}
	}
	return isFinal(state) && limit != nil && newer >= *limit
}

// checkMissedTick wants a status that begins to say TickMissed to be right: the latest tick is past its deadline.
func (m *Monitor) checkMissedTick(owner *cronJob, old, v *rayv1.RayCronJob) {
	saysMissed := func(v *rayv1.RayCronJob) bool {
		return conditionOf(v.Status.Conditions, rayv1.ConditionReady).Reason == string(rayv1.ReasonTickMissed)
	}
	schedule := scheduleOf(v)
	if !saysMissed(v) || saysMissed(old) || schedule == nil || m.witness != nil {
		return
	}
	first := schedule.Next(cmp.Or(v.Status.LastScheduleTime, &v.CreationTimestamp).Time)
	limit := v.Spec.StartingDeadlineSeconds
	if m.cover(TimersFire); limit == nil || m.Kernel.Now().Sub(first) <= seconds(*limit) {
		m.failf(TimersFire, "raycronjob/%s gives up a tick whose starting deadline has not passed", owner.latest().Name)
	}
}
