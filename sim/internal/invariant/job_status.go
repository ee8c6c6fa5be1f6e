package invariant

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// This file holds each field of a RayJob's status to what the API reference says of it.

// attemptsKept is the length of status.attempts.
const attemptsKept = 10

// auditJob is for a job to which nothing has happened for a while, whatever is wrong in the world.
func (m *Monitor) auditJob(j *job) *Unmet {
	v := j.latest()
	status := claims{about: v}
	if found := cmp.Or(
		checkObserved(v, v.Status.ObservedGeneration),
		checkValidity(m, &j.history, v.Status.Conditions),
	); found != nil {
		return found
	}
	state, c := v.Status.JobDeploymentStatus, m.clusterNamed(v.Status.RayClusterName)
	if isUnderWay(state) && c != nil && !c.deleted() {
		has, is := &v.Status.RayClusterStatus, &c.latest().Status
		claim(&status, "rayClusterStatus.head", has.Head, is.Head)
		claim(&status, "rayClusterStatus.readyWorkerReplicas", has.ReadyWorkerReplicas, is.ReadyWorkerReplicas)
		if state != rayv1.JobDeploymentInitializing && c.latest().Generation == 1 {
			claim(&status, "dashboardURL", v.Status.DashboardURL, m.promised(c.latest()).DashboardAddress())
		}
	}
	if state == rayv1.JobDeploymentSuspended {
		claim(&status, "the attempt of a suspended job",
			v.Status.RayClusterName+v.Status.JobID+v.Status.DashboardURL+string(v.Status.JobStatus), "")
	}
	if !m.API.KubeRayCRDs {
		m.auditJobConditions(j, &status)
	}
	if status.untrue != nil || m.wasRefusedLately() || isOnceInvalid(m, &j.history) {
		return status.untrue
	}
	return cmp.Or(m.checkJobIsFresh(j), m.checkDiagnosticsAreBounded(j))
}

func (m *Monitor) auditJobConditions(j *job, status *claims) {
	v := j.latest()
	state := v.Status.JobDeploymentStatus
	has := func(condition rayv1.ConditionType) bool { return isTrue(v.Status.Conditions, condition) }
	claim(status, "Complete", has(rayv1.ConditionComplete), state == rayv1.JobDeploymentComplete)
	claim(status, "Failed", has(rayv1.ConditionFailed), state == rayv1.JobDeploymentFailed)
	claim(status, "Suspended", has(rayv1.ConditionSuspended), state == rayv1.JobDeploymentSuspended)
	isHeardToRun := v.Status.JobStatus == rayv1.JobStatusRunning && v.Status.JobStatusCheckFailureStartTime == nil
	claim(status, "Running", has(rayv1.ConditionRunning), isUnderWay(state) && isHeardToRun)
	if a := j.current(); a != nil && has(rayv1.ConditionDriverStopped) {
		isRunning := func(run *ray.Job) bool { return run.Running() && !m.isCutOff(run) && !m.isDoomed(run) }
		claim(status, "whether its driver has stopped", true, !slices.ContainsFunc(a.runs, isRunning))
	}
	reason := rayv1.Reason(conditionOf(v.Status.Conditions, rayv1.ConditionRunning).Reason)
	if wanted := m.reasonsOf(j); wanted != nil && !slices.Contains(wanted, reason) {
		claim(status, "the reason", reason, wanted[0])
	}
	if !isFinal(state) || len(v.Spec.ClusterSelector) > 0 || m.wasRefusedLately() {
		return
	}
	c := m.clusterNamed(v.Status.RayClusterName)
	isKept := c != nil && c.job == j && !c.deleted()
	claim(status, "CleanedUp", has(rayv1.ConditionCleanedUp), !isKept)
	if reason = rayv1.Reason(conditionOf(v.Status.Conditions, rayv1.ConditionCleanedUp).Reason); isKept {
		firstDue := m.cleanupAt(v, rayv1.DeleteNone, rayv1.DeleteWorkers, rayv1.DeleteCluster, rayv1.DeleteSelf)
		isCovered := firstDue != kernel.Forever
		hasStrategy := v.Spec.DeletionStrategy != nil && m.config.Gates.RayJobDeletionPolicy
		claim(status, "whether no rule matches", reason == rayv1.ReasonNoDeletionRuleMatch, hasStrategy && !isCovered)
		if m.cleanupAt(v, rayv1.DeleteCluster, rayv1.DeleteSelf) != kernel.Forever {
			claim(status, "the reason of CleanedUp", reason, rayv1.ReasonAwaitingTTL)
		}
	}
	if isKept && reason == rayv1.ReasonNoDeletionRuleMatch {
		status.untrue = cmp.Or(status.untrue, m.checkWarned(v, string(reason)))
	}
}

// reasonsOf returns the reasons that a job may give, or nil where its cluster's state decides that.
func (m *Monitor) reasonsOf(j *job) []rayv1.Reason {
	v := j.latest()
	status := &v.Status
	selected := v.Spec.ClusterSelector[rayapi.ClusterLabel]
	switch state := status.JobDeploymentStatus; {
	case state == rayv1.JobDeploymentComplete && status.JobStatus == rayv1.JobStatusStopped:
		return []rayv1.Reason{rayv1.ReasonStopped}
	case state == rayv1.JobDeploymentComplete:
		return []rayv1.Reason{rayv1.ReasonSucceeded}
	case state == rayv1.JobDeploymentFailed && status.ExitCode == nil && status.Reason == rayv1.AppFailed:
		return []rayv1.Reason{rayv1.ReasonHeadLost, rayv1.ReasonOutcomeUnknown, rayv1.Reason(rayv1.AppFailed)}
	case state == rayv1.JobDeploymentFailed:
		return []rayv1.Reason{rayv1.Reason(status.Reason)}
	case state == rayv1.JobDeploymentSuspended && v.Labels[rayv1.KueueQueueLabel] != "":
		return []rayv1.Reason{rayv1.ReasonQueued}
	case state != rayv1.JobDeploymentNew && !isUnderWay(state):
		return []rayv1.Reason{rayv1.Reason(state)}
	case isOnceInvalid(m, &j.history) || m.wasRefusedLately():
		return nil
	case selected != "" && status.RayClusterName == selected && m.clusterNamed(selected) == nil:
		return []rayv1.Reason{rayv1.ReasonClusterNotFound}
	}
	return nil
}

// checkRecord judges what the status that ends an attempt says about it.
func (m *Monitor) checkRecord(j *job, run *ray.Job, old, status *rayv1.RayJobStatus) {
	says := claims{about: j.latest()}
	failed, succeeded := ptr.Deref(old.Failed, 0), ptr.Deref(old.Succeeded, 0)
	if status.JobDeploymentStatus != rayv1.JobDeploymentComplete && !lastAttempt(status).Ignored {
		failed++
	} else if status.JobStatus == rayv1.JobStatusSucceeded {
		succeeded++
	}
	claim(&says, "failed", ptr.Deref(status.Failed, 0), failed)
	claim(&says, "succeeded", ptr.Deref(status.Succeeded, 0), succeeded)
	if isFinal(status.JobDeploymentStatus) && status.EndTime != nil {
		claim(&says, "whether it has only just ended", elapsed(*status.EndTime)+time.Second >= m.horizon(), true)
	}
	isRaysVerdict := run != nil && run.Ended() && status.JobStatus == run.Record.Status && status.RayJobInfo.EndTime != nil
	if isRaysVerdict && slices.Contains(j.current().runs, run) {
		claim(&says, "rayJobInfo.endTime", status.RayJobInfo.EndTime.Unix(), run.Record.EndTime.Unix())
		claim(&says, "rayJobInfo.startTime", status.RayJobInfo.StartTime.Unix(), run.Record.StartTime.Unix())
		// A verdict that KubeRay recorded has no exit code.
		if !m.API.KubeRayCRDs && !j.endSeenByKubeRay {
			claim(&says, "exitCode", ptr.Deref(status.ExitCode, -1), ptr.Deref(run.Record.ExitCode, -1))
		}
	}
	if !m.API.KubeRayCRDs {
		checkHistory(&says, old, status)
	}
	if says.untrue != nil {
		m.failf(CoherentStatus, "%s", says.untrue)
	}
}

// checkNothingIsForgotten wants what a status says of earlier attempts to outlast a retry and a resumption.
func (m *Monitor) checkNothingIsForgotten(j *job, old, status *rayv1.RayJobStatus) {
	if len(status.Attempts) < len(old.Attempts) || len(status.Causes) < len(old.Causes) {
		m.failf(CoherentStatus, "rayjob/%s forgets some of its earlier attempts, or their causes", j.name())
	}
}

func checkHistory(says *claims, old, status *rayv1.RayJobStatus) {
	claim(says, "the number of attempts", len(status.Attempts), min(len(old.Attempts)+1, attemptsKept))
	if says.untrue != nil {
		return
	}
	last := len(status.Attempts) - 1
	entry := status.Attempts[last]
	checkTotals(says, old, status)
	claim(says, "the last attempt's names", entry.JobID+" "+entry.RayClusterName, status.JobID+" "+status.RayClusterName)
	claim(says, "the last attempt's jobStatus", entry.JobStatus, status.JobStatus)
	claim(says, "the last attempt's reason", entry.Reason, status.Reason)
	claim(says, "the last attempt's exitCode", ptr.Deref(entry.ExitCode, -1), ptr.Deref(status.ExitCode, -1))
	claim(says, "whether the last attempt has its start", entry.StartTime.Equal(status.StartTime), true)
	if last > 0 {
		before := old.Attempts[len(old.Attempts)-1]
		claim(says, "whether the attempt before is kept", status.Attempts[last-1].EndTime.Equal(&before.EndTime), true)
	}
}

// checkRetry wants a failed attempt to be followed by another exactly if the spec and the cause allow that.
func (m *Monitor) checkRetry(j *job, run *ray.Job, status *rayv1.RayJobStatus) {
	spec := &j.latest().Spec
	isRetried := status.JobDeploymentStatus == rayv1.JobDeploymentRetrying
	isForGood := status.Reason == rayv1.DeadlineExceeded || status.Reason == rayv1.JobStatusCheckTimeoutExceeded
	mayBeUnknown := run != nil && run.Lost && run.Started && run.Node() != nil && !run.Node().IsHead &&
		m.clusters.get(run.Via.Cluster) != nil && m.lostAHead(m.clusters.get(run.Via.Cluster))
	// A job that was restored without its status may have finished before, and so may one that finds a restored cluster.
	isItsRestoredCluster := func(c *cluster) bool {
		return c.latest().Labels[rayapi.OriginNameLabel] == j.name() && m.members[c.latest().UID].madeBy == world.Restorer
	}
	mayBeUnknown = mayBeUnknown || m.members[j.latest().UID].madeBy == world.Restorer ||
		status.JobID == "" && slices.ContainsFunc(m.clusters.all, isItsRestoredCluster)
	canStartAfresh := len(spec.ClusterSelector) == 0 && spec.SubmissionMode != rayv1.InteractiveMode
	isForGood = (isForGood || lastAttempt(status).Cause == rayv1.CauseOutcomeUnknown) && !asksForRetry(spec, status)
	hasRetriesLeft := ptr.Deref(status.Failed, 0) <= ptr.Deref(spec.BackoffLimit, 0)
	switch {
	case status.JobDeploymentStatus == rayv1.JobDeploymentComplete:
	case m.checkPolicy(j, status, canStartAfresh && !isForGood):
	case isRetried && (isForGood || !canStartAfresh):
		m.failf(OneRun, "rayjob/%s is retried after %s, which ends it for good", j.name(), status.Reason)
	case !isRetried && hasRetriesLeft && canStartAfresh && !isForGood && !mayBeUnknown:
		m.failf(JobsEnd, "rayjob/%s fails with %s, although its backoffLimit allows another attempt", j.name(), status.Reason)
	}
}

// retryDelay is the least time from the end of an attempt until the next.
func retryDelay(status *rayv1.RayJobStatus) time.Duration {
	return min(time.Second<<min(max(failuresInARow(status)-1, 0), 10), 5*time.Minute)
}

// checkTeardown judges a status that says that nothing is left of an attempt.
func (m *Monitor) checkTeardown(j *job, old, status *rayv1.RayJobStatus) {
	isRetry := old.JobDeploymentStatus == rayv1.JobDeploymentRetrying &&
		status.JobDeploymentStatus == rayv1.JobDeploymentNew
	isSuspension := old.JobDeploymentStatus == rayv1.JobDeploymentSuspending &&
		status.JobDeploymentStatus == rayv1.JobDeploymentSuspended
	if !isRetry && !isSuspension || j.current() == nil {
		return
	}
	if isRetry && !m.API.KubeRayCRDs && !j.latest().Spec.Suspend && len(old.Attempts) > 0 {
		if m.cover(TimersFire); m.now() < elapsed(old.Attempts[len(old.Attempts)-1].EndTime)+retryDelay(old) {
			m.failf(TimersFire, "rayjob/%s is retried before the delay of %s has passed", j.name(), retryDelay(old))
		}
	}
	if m.witness != nil {
		// The watches of two kinds are in no certain order.
		return
	}
	holdsResources := func(p *pod) bool {
		return p.exists() && !rayapi.HasEnded(p.Pod) && !m.isOverdue(p) &&
			elapsed(p.CreationTimestamp)+time.Second < m.horizon()
	}
	if c := m.clusterNamed(old.RayClusterName); c != nil && c.job == j && slices.ContainsFunc(c.pods.all, holdsResources) {
		m.failf(OrderedTeardown, "rayjob/%s leaves the state %s while a pod of its cluster still runs", j.name(),
			old.JobDeploymentStatus)
	}
}
