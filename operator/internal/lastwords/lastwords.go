// Package lastwords makes what a failing container, probe or driver has said fit for a status: short, and without
// secrets.
package lastwords

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
)

const (
	// startUp is how long a container may fail its probe before the probe is quoted. Every head fails it at first.
	startUp = 45 * time.Second
	// retryDelay follows a request that failed for a passing reason.
	retryDelay = 20 * time.Second
	// fetchesPerReconcile bounds the work on a cluster in which many groups fail at once.
	fetchesPerReconcile = 2
)

// failure is one end of a container, or one spell in which a pod is not ready.
type failure struct {
	pod types.UID
	// container is empty for a failing probe.
	container string
	unixTime  int64
}

type quote struct {
	of   failure
	text string
	// retryAt is set if the text could not be read.
	retryAt time.Time
}

// Memory keeps the last quote for each group of one cluster, so that each failure is read once.
type Memory map[string]quote

// Quoter serves one reconcile.
type Quoter struct {
	Context *reconciler.Context
	Memory  *Memory
	fetches int
}

// Quote adds to a pod's obstacle what its failing container or probe has said, if that can be read and is safe to show.
// One quote is remembered for each group.
func (q *Quoter) Quote(ctx context.Context, pod *corev1.Pod, found obstacle.Obstacle) obstacle.Obstacle {
	failed, exists := q.failureBehind(pod, found.Reason)
	if !exists || q.Context.Inspector == nil {
		return found
	}
	slot := pod.Labels[rayv1.NodeTypeLabel] + "/" + pod.Labels[rayv1.GroupLabel]
	known := (*q.Memory)[slot]
	isRetryDue := known.of == failed && !known.retryAt.IsZero() && q.Context.Reached(known.retryAt)
	if known.of != failed || isRetryDue {
		known = q.fetch(ctx, pod, failed)
		if *q.Memory == nil {
			*q.Memory = Memory{}
		}
		(*q.Memory)[slot] = known
	}
	switch {
	case known.text == "":
	case failed.container == "":
		found.Message += "; " + known.text
	default:
		found.Message += "; its log ends: " + known.text
	}
	return found
}

func (q *Quoter) failureBehind(pod *corev1.Pod, reason rayv1.Reason) (failure, bool) {
	quotable := []rayv1.Reason{
		rayv1.ReasonCrashLoop, rayv1.ReasonPodFailed, rayv1.ReasonPodNotReady, rayv1.ReasonAutoscalerExited,
	}
	if !slices.Contains(quotable, reason) {
		return failure{}, false
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		end := status.State.Terminated
		if end == nil && reason == rayv1.ReasonCrashLoop {
			end = status.LastTerminationState.Terminated
		}
		// The submitter's log is the driver's, and its end says nothing about the pod.
		if end != nil && end.ExitCode != 0 && !status.Ready && status.Name != rayv1.SubmitterContainer {
			return failure{pod: pod.UID, container: status.Name, unixTime: end.FinishedAt.Unix()}, true
		}
	}
	ray := podstate.Ray(pod)
	failsProbe := reason == rayv1.ReasonPodNotReady && ray != nil && ray.State.Running != nil && !ray.Ready
	if !failsProbe || !q.Context.Reached(ray.State.Running.StartedAt.Add(startUp)) {
		return failure{}, false
	}
	unready := failure{pod: pod.UID}
	if ready := podstate.Condition(pod, corev1.PodReady); ready != nil {
		unready.unixTime = ready.LastTransitionTime.Unix()
	}
	return unready, true
}

func (q *Quoter) fetch(ctx context.Context, pod *corev1.Pod, failed failure) quote {
	c := q.Context
	if q.fetches++; q.fetches > fetchesPerReconcile {
		c.RequeueAfter(time.Second)
		return quote{of: failed, retryAt: c.Now()}
	}
	text, err := read(ctx, c, pod, failed)
	if err == nil || isLasting(err) {
		return quote{of: failed, text: text}
	}
	c.RequeueAfter(retryDelay)
	return quote{of: failed, retryAt: c.Now().Add(retryDelay)}
}

// isLasting is true under KubeRay's role, which cannot read logs, for a log or a Secret that has gone, and for
// more Secrets than the limit.
func isLasting(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) ||
		errors.Is(err, errPodReplaced) || errors.Is(err, errTooManySecrets)
}

func read(ctx context.Context, c *reconciler.Context, pod *corev1.Pod, failed failure) (text string, err error) {
	if failed.container == "" {
		text, err = c.Inspector.ProbeFailure(ctx, pod)
	} else {
		text, err = c.Inspector.LogTail(ctx, pod, failed.container, runsAgain(pod, failed.container))
	}
	if text == "" || err != nil {
		return "", err
	}
	spec, err := wholeSpec(ctx, c, pod)
	if err != nil {
		return "", err
	}
	secrets, err := secretsIn(ctx, c, spec)
	if err != nil {
		return "", err
	}
	return lastLines(redact(text, secrets)), nil
}

// runsAgain reports whether the kubelet has left the failed run of a container behind.
func runsAgain(pod *corev1.Pod, container string) bool {
	return slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses),
		func(status corev1.ContainerStatus) bool {
			return status.Name == container && status.State.Terminated == nil
		})
}
