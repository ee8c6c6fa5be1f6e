package invariant

import (
	"slices"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

func (m *Monitor) checkVerdict(j *job, old, status *rayv1.RayJobStatus) {
	before, state := old.JobDeploymentStatus, status.JobDeploymentStatus
	if isFinal(before) {
		if state != before || status.JobStatus != old.JobStatus || status.Reason != old.Reason {
			m.failf(TrueVerdict, "the final verdict of rayjob/%s changed from %s %s to %s %s",
				j.name(), before, old.JobStatus, state, status.JobStatus)
		}
		return
	}
	endsAttempt := isFinal(state) || state == rayv1.JobDeploymentRetrying
	if state == before || !endsAttempt {
		return
	}
	if m.cover(TrueVerdict); m.witness != nil {
		m.witness.checkVerdict(j, status)
		return
	}
	run := m.runOf(status.JobID, status.RayClusterName)
	if !m.API.KubeRayCRDs && len(status.Attempts) > 0 {
		m.checkCause(j, run, status)
		m.checkDiagnostics(j, run, old, status)
	}
	m.checkTimer(j, old, status)
	if state == rayv1.JobDeploymentComplete {
		m.checkSuccess(j, run, status)
	} else {
		m.checkLostRetry(j, status)
		m.checkSubmissionFailure(j, status)
		m.checkFailure(j, run, status)
	}
	// A job that KubeRay rejected after its end only returns to that end.
	if before != rayv1.JobDeploymentValidationFailed {
		m.checkRecord(j, run, old, status)
		m.checkRetry(j, run, status)
	}
}

func (m *Monitor) checkSuccess(j *job, run *ray.Job, status *rayv1.RayJobStatus) {
	ranItEarlier := func(a *attempt) bool { return a != j.current() && slices.Contains(a.runs, run) }
	switch {
	case run == nil || run.Record.Status != status.JobStatus || status.JobStatus == rayv1.JobStatusFailed:
		m.failf(TrueVerdict, "rayjob/%s is Complete with jobStatus %q, which is not what Ray recorded",
			j.name(), status.JobStatus)
	case status.JobStatus == rayv1.JobStatusStopped && slices.ContainsFunc(j.attempts, ranItEarlier):
		m.failf(TrueVerdict, "rayjob/%s took the record of the run from before its suspension for its own", j.name())
	}
}

// checkTimer makes sure that a deadline which is given as the reason has passed.
func (m *Monitor) checkTimer(j *job, old, status *rayv1.RayJobStatus) {
	var passed bool
	switch status.Reason {
	case rayv1.DeadlineExceeded:
		passed = j.was(m.horizon(), func(v *rayv1.RayJob) bool {
			return dueAfter(status, v.Spec.ActiveDeadlineSeconds)+j.lostFraction(status) <= m.now()
		})
	case rayv1.PreRunningDeadlineExceeded:
		if wasGivenUp(status) {
			passed = m.wasHeldLongEnough(j, old, status)
			break
		}
		// Of two deadlines that have passed, the one that allows no retry applies.
		isTheOnlyOne := m.horizon() < dueAfter(status, j.latest().Spec.ActiveDeadlineSeconds)+time.Second
		passed = old.JobDeploymentStatus != rayv1.JobDeploymentRunning && isTheOnlyOne &&
			j.was(m.horizon(), func(v *rayv1.RayJob) bool {
				return dueAfter(status, v.Spec.PreRunningDeadlineSeconds)+j.lostFraction(status) <= m.now()
			})
	case rayv1.JobStatusCheckTimeoutExceeded:
		// Once the job's head has died, answers come from its successor and do not count.
		c := m.clusterNamed(status.RayClusterName)
		cutoff := m.now() - m.config.JobCheckTimeout
		hadNoAnswer := c == nil || c.headDied != never || m.rayAnswered[headService(c.latest())] <= cutoff
		// One question takes two calls, of which a fault may strike only the second.
		mayHaveHadNoAnswer := hadNoAnswer || m.struck >= cutoff
		// Time in which no operator ran does not count.
		passed = mayHaveHadNoAnswer && max(j.current().began, m.started) <= cutoff
	case rayv1.TransitionGracePeriodExceeded:
		ended := status.RayJobInfo.EndTime
		passed = ended != nil && elapsed(*ended)+m.config.SubmitterGracePeriod <= m.now()
	default:
		return
	}
	if m.cover(TimersFire); !passed {
		m.failf(TimersFire, "rayjob/%s failed with %s before that time had run out", j.name(), status.Reason)
	}
}

// lostFraction is by how much an attempt is known to have begun later than its stored time says.
func (j *job) lostFraction(status *rayv1.RayJobStatus) time.Duration {
	if j.current() == nil || status.StartTime == nil {
		return 0
	}
	return min(max(j.current().notBefore-elapsed(*status.StartTime), 0), time.Second)
}

// dueAfter is when a deadline that counts from an attempt's start passes.
func dueAfter(status *rayv1.RayJobStatus, limit *int32) time.Duration {
	if limit == nil || *limit <= 0 || status.StartTime == nil {
		return kernel.Forever
	}
	return elapsed(*status.StartTime) + seconds(*limit)
}

func firstDeadline(status *rayv1.RayJobStatus, spec *rayv1.RayJobSpec) time.Duration {
	return min(dueAfter(status, spec.ActiveDeadlineSeconds), dueAfter(status, spec.PreRunningDeadlineSeconds))
}

func headService(c *rayv1.RayCluster) string {
	if custom := c.Spec.HeadGroupSpec.HeadService; custom != nil && custom.Name != "" {
		return custom.Name
	}
	return c.Name + "-head-svc"
}

func (m *Monitor) checkFailure(j *job, run *ray.Job, status *rayv1.RayJobStatus) {
	c := m.clusterNamed(status.RayClusterName)
	// A job that was lost is FAILED too. Only Ray's own verdict comes with an end time.
	claimsLoss := status.Reason == rayv1.AppFailed && status.RayJobInfo.EndTime == nil
	claimsLossOfRun := claimsLoss && run != nil
	isFailedInRay := run != nil && run.Record.Status == rayv1.JobStatusFailed
	isUnfinished := status.JobStatus == rayv1.JobStatusRunning || status.JobStatus == rayv1.JobStatusPending
	isRetried := status.JobDeploymentStatus == rayv1.JobDeploymentRetrying
	switch {
	case claimsLoss && isUnfinished:
		m.failf(CoherentStatus, "rayjob/%s has failed with its head, and still says %s", j.name(), status.JobStatus)
	case isRetried && isFailedInRay && run.ExitUnrecorded && !claimsLoss && !endedByTimer(status) &&
		!asksForRetry(&j.latest().Spec, status):
		m.failf(OneRun, "rayjob/%s is retried although its driver ran to its end, which Ray could not record", j.name())
	case status.JobStatus == rayv1.JobStatusFailed && !isFailedInRay && !claimsLossOfRun:
		m.failf(TrueVerdict, "rayjob/%s has jobStatus FAILED, which is not what Ray recorded", j.name())
	case run == nil:
		// The cluster of that name may be a successor of the one that was deleted under the job.
		lost := slices.ContainsFunc(m.clusters.all, func(other *cluster) bool {
			return other.name() == status.RayClusterName && m.lostAHead(other)
		})
		if status.Reason == rayv1.AppFailed && c != nil && !lost && !m.wasJustRestored(j) {
			m.failf(TrueVerdict, "rayjob/%s failed as if it had run, but Ray never had it and no head was lost", j.name())
		}
	case run.Record.Status == rayv1.JobStatusSucceeded:
		if run.Record.EndTime.Sub(kernel.Epoch) < m.horizon() && m.couldAsk(run) {
			m.failf(TrueVerdict, "rayjob/%s is recorded as failed (%s), although it succeeded and Ray could have been asked",
				j.name(), status.Reason)
		}
	case !m.mayBeGivenUp(j, run, status) && run.Record.StartTime.Sub(kernel.Epoch) < m.horizon():
		m.failf(TrueVerdict, "rayjob/%s is recorded as failed (%s), although it is alive in Ray and no deadline has passed",
			j.name(), status.Reason)
	}
}

func endedByTimer(status *rayv1.RayJobStatus) bool {
	return status.Reason == rayv1.DeadlineExceeded || status.Reason == rayv1.PreRunningDeadlineExceeded ||
		status.Reason == rayv1.JobStatusCheckTimeoutExceeded
}

// mayBeGivenUp reports whether a job may fail although Ray has a run of it that has not succeeded.
func (m *Monitor) mayBeGivenUp(j *job, run *ray.Job, status *rayv1.RayJobStatus) bool {
	isItsOwn := slices.Contains(j.current().runs, run) || j.latest().Spec.SubmissionMode == rayv1.InteractiveMode
	isOver := run.Ended() || run.Lost || m.isDoomed(run)
	return isOver || endedByTimer(status) || !isItsOwn || m.exempt(CutOffDriver, m.isCutOff(run)) ||
		m.exempt(Orphaned, m.runsOnOrphans(run))
}

func (m *Monitor) lostAHead(c *cluster) bool {
	hasFailed := func(p *pod) bool { return !p.usable() || failures(p.Pod) > 0 }
	return c.deleted() || c.headDied != never || len(c.heads(hasFailed)) > 0 || m.hasHeadOnLostNode(c)
}

// isDoomed reports whether a run has lost, or is about to lose, a head that it cannot do without.
func (m *Monitor) isDoomed(run *ray.Job) bool {
	c := m.clusters.get(run.Via.Cluster)
	if c == nil || c.deleted() {
		return true
	}
	if survivesItsHead := run.Session.Storage.Durable() && !c.runsSidecar(); survivesItsHead {
		return false
	}
	return !run.Via.Alive() || !c.pods.get(run.Via.Pod.UID).notDeleted()
}

// recentFailure is how long a failed call excuses the operator, which backs off from a dashboard that fails.
const recentFailure = time.Minute

func (m *Monitor) couldAsk(run *ray.Job) bool {
	c, head := m.clusters.get(run.Via.Cluster), run.Session.Head()
	if m.isDoomed(run) || !head.Answers() || head.Cluster != run.Via.Cluster ||
		!rayapi.IsActive(c.pods.get(head.Pod.UID).Pod) {
		return false
	}
	failed, hasFailed := m.rayFailed[headService(c.latest())]
	return !hasFailed || failed < m.horizon()-recentFailure || failed < m.rayAnswered[headService(c.latest())]
}
