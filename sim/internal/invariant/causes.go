package invariant

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds the cause of each attempt to what really happened to its pods.

const (
	// aftermath is how long after a worker has gone a failure may be put down to that.
	aftermath = 2 * time.Minute
	// evidenceDelay is how long a failed job may wait for Kubernetes to show why Ray has lost a node.
	evidenceDelay = 75 * time.Second
)

// blow is a disruption or a memory kill, as a pod's status has shown it.
type blow struct {
	pod   *pod
	cause rayv1.AttemptCause
	// shown is when it first showed, and over when the pod's processes must have ended.
	shown, over time.Duration
	// isMasked means that the pod was deleted while its node was lost, so that the deletion may be all that is seen.
	isMasked bool
}

// noteBlows runs while p is still as it was before the change.
func (m *Monitor) noteBlows(c *cluster, p *pod, now *corev1.Pod) {
	isTarget := func(c corev1.PodCondition) bool { return c.Type == corev1.DisruptionTarget }
	isEvicted := func(pod *corev1.Pod) bool {
		return pod.Status.Reason == "Evicted" ||
			pod.DeletionTimestamp != nil && slices.ContainsFunc(pod.Status.Conditions, isTarget)
	}
	wentSilent := m.Kubelet.IsLost(now) && rayapi.IsReady(p.Pod) && !rayapi.IsReady(now) && now.DeletionTimestamp == nil
	found := blow{pod: p, cause: rayv1.CauseDisrupted, shown: m.now(), over: m.now()}
	switch {
	case wentSilent:
	case m.Kubelet.IsLost(now) && now.DeletionTimestamp != nil && !isEvicted(now):
		found.isMasked, found.over = true, max(found.over, elapsed(*now.DeletionTimestamp))
	case isEvicted(now) && !isEvicted(p.Pod):
		if now.DeletionTimestamp != nil {
			found.over = max(found.over, elapsed(*now.DeletionTimestamp))
		}
	case lastMemoryKill(now) > lastMemoryKill(p.Pod):
		found.cause = rayv1.CauseOutOfMemory
	default:
		return
	}
	c.blows = append(c.blows, found)
}

func lastMemoryKill(pod *corev1.Pod) time.Duration {
	last := never
	for _, status := range pod.Status.ContainerStatuses {
		ends := []*corev1.ContainerStateTerminated{status.State.Terminated, status.LastTerminationState.Terminated}
		for _, end := range ends {
			if end != nil && end.Reason == "OOMKilled" {
				last = max(last, elapsed(end.FinishedAt))
			}
		}
	}
	return last
}

// checkCause judges the newest entry of a job's history. The run may be nil.
func (m *Monitor) checkCause(j *job, run *ray.Job, status *rayv1.RayJobStatus) {
	m.cover(TrueCause)
	cause := status.Attempts[len(status.Attempts)-1].Cause
	if allowed := possibleCauses(status); allowed != nil && !slices.Contains(allowed, cause) {
		m.failf(TrueCause, "rayjob/%s gives the cause %q for an attempt that ended with %q", j.name(), cause, status.Reason)
	}
	c := m.clusterNamed(status.RayClusterName)
	named := causeNamedByRay(run, status)
	switch {
	case cause == rayv1.CauseEntrypointFailed && foundNoPlace(run):
		m.failf(TrueCause, "rayjob/%s blames its entrypoint, which never started", j.name())
	case cause == rayv1.CauseSubmissionFailed && status.Reason != rayv1.SubmissionFailed && run != nil && run.Started:
		m.failf(TrueCause, "rayjob/%s blames its submission, although its entrypoint ran", j.name())
	case cause == rayv1.CauseRuntimeEnvFailed && named != cause,
		named != "" && named != cause && (c == nil || len(c.blows) == 0):
		m.failf(TrueCause, "rayjob/%s gives the cause %q, and Ray's message shows %q", j.name(), cause, named)
	case c != nil && cause == named && cause == rayv1.CauseOutOfMemory:
		// A disruption comes before whatever the entrypoint says of its own end.
		m.checkNothingWasMissed(j, c, run, rayv1.CauseEntrypointFailed)
	case c == nil, cause == named:
	case cause == rayv1.CauseDisrupted, cause == rayv1.CauseOutOfMemory:
		// A shared cluster may have been made again since.
		explains := func(b blow) bool { return b.cause == cause && b.mayExplain(j, status) }
		wasStruck := func(other *cluster) bool {
			return other.name() == c.name() && slices.ContainsFunc(other.blows, explains)
		}
		if !slices.ContainsFunc(m.clusters.all, wasStruck) {
			m.failf(TrueCause, "rayjob/%s puts its failure down to %s, and no pod has shown that", j.name(), cause)
		}
	case cause == rayv1.CauseHeadLost && !c.deleted(), cause == rayv1.CauseEntrypointFailed && run != nil:
		m.checkNothingWasMissed(j, c, run, cause)
	}
}

// foundNoPlace reports whether Ray gave up on a job, which may be nil, before its entrypoint started.
func foundNoPlace(run *ray.Job) bool {
	return run != nil && run.Ended() && !run.Started && !run.Clobbered && !run.Lost
}

// causeNamedByRay is empty unless the attempt has ended with Ray's verdict, and that says more than an exit code.
func causeNamedByRay(run *ray.Job, status *rayv1.RayJobStatus) rayv1.AttemptCause {
	switch {
	case run == nil || status.Reason != rayv1.AppFailed || status.RayJobInfo.EndTime == nil:
		return ""
	case run.EnvFailed:
		return rayv1.CauseRuntimeEnvFailed
	case strings.Contains(run.Record.Message, "ray.exceptions.OutOfMemoryError"):
		return rayv1.CauseOutOfMemory
	}
	return ""
}

// possibleCauses is nil for a start that a rule may have given up.
func possibleCauses(status *rayv1.RayJobStatus) []rayv1.AttemptCause {
	switch {
	case status.JobStatus == rayv1.JobStatusSucceeded:
		return []rayv1.AttemptCause{rayv1.CauseSucceeded}
	case status.JobDeploymentStatus == rayv1.JobDeploymentComplete:
		return []rayv1.AttemptCause{rayv1.CauseStopped}
	case status.Reason == rayv1.PreRunningDeadlineExceeded:
		return nil
	case status.Reason == rayv1.DeadlineExceeded, status.Reason == rayv1.SubmissionFailed:
		return []rayv1.AttemptCause{rayv1.AttemptCause(status.Reason)}
	case status.Reason == rayv1.JobStatusCheckTimeoutExceeded:
		return []rayv1.AttemptCause{rayv1.CauseOutcomeUnknown}
	case status.ExitCode != nil:
		return []rayv1.AttemptCause{rayv1.CauseEntrypointFailed, rayv1.CauseDisrupted, rayv1.CauseOutOfMemory}
	case status.RayJobInfo.EndTime == nil:
		return []rayv1.AttemptCause{
			rayv1.CauseHeadLost, rayv1.CauseDisrupted, rayv1.CauseOutOfMemory, rayv1.CauseOutcomeUnknown,
		}
	default:
		return []rayv1.AttemptCause{
			rayv1.CauseHeadLost, rayv1.CauseDisrupted, rayv1.CauseOutOfMemory, rayv1.CauseOutcomeUnknown,
			rayv1.CauseEntrypointFailed, rayv1.CauseRuntimeEnvFailed, rayv1.CauseSubmissionFailed,
		}
	}
}

// mayExplain allows for the minute in which a node can be silent before that shows.
func (b blow) mayExplain(j *job, status *rayv1.RayJobStatus) bool {
	ended := status.RayJobInfo.EndTime
	if b.over+time.Second < j.current().began {
		return false
	}
	if isHeads := rayapi.IsHead(b.pod.Pod); isHeads && status.ExitCode == nil {
		return true
	}
	return ended != nil && elapsed(*ended) <= b.over+aftermath+time.Second && b.shown <= elapsed(*ended)+evidenceDelay
}

// checkNothingWasMissed wants a disruption to be found by an operator that was free to look.
func (m *Monitor) checkNothingWasMissed(j *job, c *cluster, run *ray.Job, cause rayv1.AttemptCause) {
	if run == nil || m.hindered >= j.current().began || !slices.Contains(j.current().runs, run) {
		return
	}
	accepted, ended := run.Record.StartTime.Sub(kernel.Epoch), run.Record.EndTime.Sub(kernel.Epoch)
	for _, b := range c.blows {
		lastedInView := b.cause == rayv1.CauseDisrupted && !b.isMasked &&
			b.shown > accepted && b.pod.gone > b.shown+time.Second
		tookItsHead := cause == rayv1.CauseHeadLost && b.pod.UID == run.Via.Pod.UID && b.shown < m.horizon() &&
			!b.pod.byOperator && failures(b.pod.Pod) <= 1
		cameJustBefore := cause == rayv1.CauseEntrypointFailed && b.shown < min(ended, m.horizon()) &&
			ended < b.shown+aftermath-time.Second
		if lastedInView && (tookItsHead || cameJustBefore) {
			m.failf(TrueCause, "rayjob/%s gives the cause %s, although pod %s was disrupted", j.name(), cause, b.pod.Name)
		}
	}
	isHurried := j.latest().Spec.Suspend || firstDeadline(&j.latest().Status, &j.latest().Spec) <= m.now()
	hadTime := m.now() < ended+evidenceDelay-time.Second && !isHurried && !m.isRaySlow(m.familyOf(j.latest()))
	if cause == rayv1.CauseEntrypointFailed && hadTime && run.Session.Head().Answers() && m.isAboutToShowALoss(c) {
		m.failf(TrueCause, "rayjob/%s blames its entrypoint before Kubernetes could show that a node is lost", j.name())
	}
}

// isAboutToShowALoss reports whether Ray has lost a worker with its node, and its pod is still ready.
func (m *Monitor) isAboutToShowALoss(c *cluster) bool {
	return slices.ContainsFunc(c.pods.all, func(p *pod) bool {
		return p.ready() && rayapi.IsWorker(p.Pod) && m.Kubelet.IsLost(p.Pod) && !m.Ray.NodeOf(p.Pod).Alive()
	})
}

// mayAwaitEvidence reports whether a job that Ray has failed has cause to wait.
func (m *Monitor) mayAwaitEvidence(c *cluster, run *ray.Job) bool {
	isUnknownToRay := func(p *pod) bool { return p.ready() && rayapi.IsWorker(p.Pod) && !m.Ray.NodeOf(p.Pod).Joined() }
	isRecent := m.Kernel.Now().Sub(run.Record.EndTime) < evidenceDelay+patience
	hasSign := slices.ContainsFunc(c.pods.all, isUnknownToRay) ||
		strings.Contains(run.Record.Message, "ActorUnavailableError")
	return run.Record.Status == rayv1.JobStatusFailed && isRecent && hasSign
}

// checkTotals wants the numbers of attempts and the totals by cause to count on beyond the history's bound.
func checkTotals(says *claims, old, status *rayv1.RayJobStatus) {
	entry, ended := status.Attempts[len(status.Attempts)-1], int32(0)
	countOf := func(totals []rayv1.CauseTotal) (ofItsCause int32) {
		for _, total := range totals {
			if total.Cause == entry.Cause {
				ofItsCause = total.Attempts
			}
		}
		return ofItsCause
	}
	for _, total := range status.Causes {
		ended += total.Attempts
	}
	claim(says, "the total of the last attempt's cause", countOf(status.Causes), countOf(old.Causes)+1)
	if len(old.Attempts) > 0 && old.Attempts[0].Number > 0 && len(old.Causes) > 0 {
		claim(says, "the last attempt's number", entry.Number, old.Attempts[len(old.Attempts)-1].Number+1)
	} else if len(old.Attempts) == 0 && (old.Failed == nil || *old.Failed == 0) {
		claim(says, "the first attempt's number", entry.Number, ended)
	}
}
