package lifecycle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// This file says why an attempt ended. A failure is put down to a disruption only if a pod has shown one.

const (
	// evidenceDelay is how long Kubernetes may take to show why Ray has lost a node.
	evidenceDelay = podstate.NodeSilence + 15*time.Second
	// clockSkew allows for the clocks of the head and the control plane, and for times that are stored in seconds.
	clockSkew = 5 * time.Second
)

// causeOf takes an ending that the status already describes. The mishap is the evidence for the cause, or nil.
func (o *Observation) causeOf(how ending) (rayv1.AttemptCause, *podstate.Mishap) {
	status := &o.Job.Status
	switch {
	case how.heldBy != "":
		return rayv1.AttemptCause(how.heldBy), nil
	case !how.failed && status.JobStatus == rayv1.JobStatusStopped:
		return rayv1.CauseStopped, nil
	case !how.failed:
		return rayv1.CauseSucceeded, nil
	case how.reason == rayv1.DeadlineExceeded, how.reason == rayv1.PreRunningDeadlineExceeded:
		return rayv1.CauseDeadlineExceeded, nil
	case how.reason == rayv1.JobStatusCheckTimeoutExceeded, hasUnknownOutcome(status):
		return rayv1.CauseOutcomeUnknown, nil
	case how.reason == rayv1.SubmissionFailed:
		return rayv1.CauseSubmissionFailed, nil
	case hasFailedInRuntimeEnv(status):
		return rayv1.CauseRuntimeEnvFailed, nil
	case wasLostWithHead(status), o.diedWithEarlierHead():
		if mishap := o.mishapOfHead(); mishap != nil {
			return mishap.Cause, mishap
		}
		return rayv1.CauseHeadLost, nil
	default:
		return o.causeOfRaysVerdict()
	}
}

// hasFailedInRuntimeEnv also reads the start of the message, since releases before 2.50 give no error type.
func hasFailedInRuntimeEnv(status *rayv1.RayJobStatus) bool {
	return strings.Contains(status.Message, "RUNTIME_ENV_SETUP_FAILURE") ||
		strings.HasPrefix(status.Message, "runtime_env setup failed")
}

func (o *Observation) causeOfRaysVerdict() (rayv1.AttemptCause, *podstate.Mishap) {
	message := o.Job.Status.Message
	if mishap := o.mishapBeforeVerdict(); mishap != nil {
		return mishap.Cause, mishap
	}
	if strings.Contains(message, "ray.exceptions.OutOfMemoryError") || strings.Contains(message, "running low on memory") {
		return rayv1.CauseOutOfMemory, nil
	}
	if neverStarted.MatchString(message) {
		return rayv1.CauseSubmissionFailed, nil
	}
	return rayv1.CauseEntrypointFailed, nil
}

// neverStarted matches how Ray's message begins for a job that it has accepted, and failed before its entrypoint ran.
var neverStarted = regexp.MustCompile(
	`^(Job supervisor actor (could not be scheduled|failed to start within)|Failed to start supervisor actor)`)

// diedWithEarlierHead reports whether the failure is one that a new head has recorded for a job that it recovered.
func (o *Observation) diedWithEarlierHead() bool {
	status := &o.Job.Status
	accepted := status.RayJobInfo.StartTime
	headIsNewer := accepted != nil && o.headStartedAt().After(accepted.Time)
	return o.Cluster != nil && o.survivesHead() && headIsNewer && status.ExitCode == nil && o.driverRanOnFirstHead()
}

// mishaps returns what the cluster has recorded, with what the pods that have been read show. A disruption comes first.
func (o *Observation) mishaps() podstate.Mishaps {
	pods := slices.DeleteFunc(append([]*corev1.Pod{o.Head, o.RecordedHead}, o.Pods...), func(pod *corev1.Pod) bool {
		return pod == nil
	})
	all, _ := o.Mishaps.With(pods...)
	return slices.SortedStableFunc(slices.Values(all), func(a, b podstate.Mishap) int {
		return strings.Compare(string(a.Cause), string(b.Cause))
	})
}

// mishapOfHead looks at the time since the job was submitted, since a shared cluster may have lost other heads before.
func (o *Observation) mishapOfHead() *podstate.Mishap {
	status := &o.Job.Status
	recorded, isKnown := HeadRun{}, false
	if o.Cluster != nil && !o.survivesHead() {
		recorded, isKnown = o.recordedHead()
	}
	for _, mishap := range o.mishaps() {
		isAnothersHead := isKnown && recorded.UID != mishap.UID
		if mishap.Head && !isAnothersHead && !mishap.Until.Before(status.StartTime) {
			return &mishap
		}
	}
	return nil
}

// mishapBeforeVerdict returns one that befell a pod while the job was in Ray, and shortly before it failed.
func (o *Observation) mishapBeforeVerdict() *podstate.Mishap {
	times := &o.Job.Status.RayJobInfo
	if times.StartTime == nil || times.EndTime == nil {
		return nil
	}
	for _, mishap := range o.mishaps() {
		isDuringJob := !mishap.Until.Before(times.StartTime) && !mishap.From.After(times.EndTime.Add(clockSkew))
		if isDuringJob && times.EndTime.Sub(o.firstNoticeOf(&mishap)) <= podstate.Aftermath {
			return &mishap
		}
	}
	return nil
}

// firstNoticeOf returns when Ray could first fail a job for a mishap. Without a head it records nothing, so a driver
// that was lost together with the head is found only by the next one, however late that starts.
func (o *Observation) firstNoticeOf(mishap *podstate.Mishap) time.Time {
	driverWasLost := mishap.Head && o.Job.Status.ExitCode == nil
	if started := o.headStartedAt(); driverWasLost && started.After(mishap.Until.Time) {
		return started
	}
	return mishap.Until.Time
}

func describeMishap(mishap *podstate.Mishap) string {
	return fmt.Sprintf("\nThe cause is %s: pod %s showed %s", mishap.Cause, mishap.Pod, mishap.What)
}

// NeedsLivingNodes reports whether Ray has failed the job, and Kubernetes may yet show a reason for that.
func (o *Observation) NeedsLivingNodes() bool {
	endedAt := o.Job.Status.RayJobInfo.EndTime
	isRecent := o.Ray.hasVerdict() || endedAt != nil && o.Now.Before(endedAt.Add(evidenceDelay))
	return o.hasFailedInRay() && isRecent && slices.ContainsFunc(o.Pods, isReadyWorker)
}

func isReadyWorker(pod *corev1.Pod) bool { return podstate.Ready(pod) && !podstate.IsHead(pod) }

// workerThatRayHasLost returns a pod that Kubernetes takes to be ready although Ray has lost its node, or nil. Ray
// notices a node that is off within seconds, and Kubernetes only within a minute.
func (o *Observation) workerThatRayHasLost() *corev1.Pod {
	if len(o.LivingNodes) == 0 {
		return nil
	}
	for _, pod := range o.Pods {
		if isReadyWorker(pod) && !slices.Contains(o.LivingNodes, pod.Status.PodIP) {
			return pod
		}
	}
	return nil
}

// silentPeer matches the errors with which a driver fails when a node stops answering. They come up to a minute before
// Ray's own health checks call that node dead.
var silentPeer = regexp.MustCompile(`ActorUnavailableError|NodeDiedError`)

// signOfLostNode says why a job that Ray has failed may have lost a node that Kubernetes has yet to miss, or is empty.
func (o *Observation) signOfLostNode(status *rayv1.RayJobStatus) string {
	if pod := o.workerThatRayHasLost(); pod != nil {
		return "which has lost pod " + pod.Name
	}
	if found := silentPeer.FindString(status.Message); found != "" && slices.ContainsFunc(o.Pods, isReadyWorker) {
		return "with " + found
	}
	return ""
}

// awaitsEvidence reports whether the end of a failed attempt is put off, because its cause is about to show.
func (d *decision) awaitsEvidence() bool {
	endedAt := d.status.RayJobInfo.EndTime
	isUnexplained := d.status.JobStatus == rayv1.JobStatusFailed && d.mishapBeforeVerdict() == nil
	if !isUnexplained || endedAt == nil || d.signOfLostNode(d.status) == "" {
		return false
	}
	if d.reached(endedAt.Add(evidenceDelay)) {
		return false
	}
	d.recheckSoon()
	return true
}
