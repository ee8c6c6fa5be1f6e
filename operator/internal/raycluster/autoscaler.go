package raycluster

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// The autoscaler is a second container of the head, and Kubernetes restarts containers one by one. Either of the two
// can therefore outlive the other, and then the cluster stops scaling. Only a new pod renews both.

// needsFreshAutoscaler reports whether a head is replaced although the kubelet has started Ray in it again.
func (s *situation) needsFreshAutoscaler(head *corev1.Pod) bool {
	return !podstate.Dead(head) && s.hasStaleAutoscaler(head) && isDownSinceCrash(head)
}

// hasStaleAutoscaler reports whether Ray has been started again beside an autoscaler that remembers the earlier run.
func (s *situation) hasStaleAutoscaler(head *corev1.Pod) bool {
	spec := &s.cluster.Spec
	if !render.MayRunAutoscalerV2(spec) || rayversion.RestartsUnderV2.In(spec.RayVersion) {
		return false
	}
	return s.autoscalerOutlivedRay(head)
}

// mayHaveStaleAutoscaler also covers a head from an earlier spec, whose autoscaler need not be the one it names now.
func (s *situation) mayHaveStaleAutoscaler(head *corev1.Pod) bool {
	mayBeV2 := s.outdated(head) && !rayversion.RestartsUnderV2.In(s.cluster.Spec.RayVersion)
	return s.hasStaleAutoscaler(head) || mayBeV2 && s.autoscalerOutlivedRay(head)
}

func (s *situation) autoscalerOutlivedRay(head *corev1.Pod) bool {
	autoscaler, crash := podstate.Container(head, render.AutoscalerContainer), podstate.LastExitOfRay(head)
	return s.cluster.Spec.Autoscales() && crash != nil && autoscaler != nil && autoscaler.State.Running != nil &&
		autoscaler.State.Running.StartedAt.Before(&crash.FinishedAt)
}

// isDownSinceCrash reports whether a head worked until Ray last ended in it, and has not worked since. Nothing runs on
// such a head, so it can be replaced at no cost. One that never worked is left for its CrashLoop to be read.
func isDownSinceCrash(head *corev1.Pod) bool {
	ready, crash := podstate.Condition(head, corev1.PodReady), podstate.LastExitOfRay(head)
	if ready == nil || ready.Status == corev1.ConditionTrue || crash == nil {
		return false
	}
	// The kubelet reports the pod as unready a moment after the exit, or before it if a probe failed first.
	const reportDelay = 10 * time.Second
	since := ready.LastTransitionTime.Time
	return since.After(crash.StartedAt.Time) && since.Before(crash.FinishedAt.Add(reportDelay)) &&
		!podstate.Ray(head).Ready
}

// autoscalerExit returns how a head's autoscaler ended, if the kubelet will not start it again while Ray runs on.
func autoscalerExit(head *corev1.Pod) *corev1.ContainerStateTerminated {
	autoscaler := podstate.Container(head, render.AutoscalerContainer)
	if autoscaler == nil || head.Spec.RestartPolicy != corev1.RestartPolicyNever || podstate.Terminating(head) ||
		podstate.Dead(head) {
		return nil
	}
	return autoscaler.State.Terminated
}

func (s *situation) explainAutoscalerExit(head *corev1.Pod) obstacle.Obstacle {
	remedy := "the head is replaced once Ray has no job and no actor, or when you delete the pod"
	if s.headIsIrreplaceable() {
		remedy = "this head may not be replaced"
	} else if s.takeover.SparesIdleHead(head) {
		remedy = "KubeRay made this head, so it stays until you delete the pod, or edit the spec and Ray is idle"
	}
	return obstacle.Newf(rayv1.ReasonAutoscalerExited,
		"the autoscaler exited with code %d and is not restarted, so the cluster does not scale; %s",
		autoscalerExit(head).ExitCode, remedy).Of("pod", head.Name)
}

// staleAutoscalerNote is for a head that came back before it could be replaced, and so may be at work again.
const staleAutoscalerNote = "Ray has restarted in the head pod and its autoscaler has not, so autoscaler v2 may have " +
	"stopped scaling. Deleting the pod renews both. With autoscalerOptions.version set, this does not happen"

// idleCheckInterval is how often a busy Ray whose autoscaler has exited is asked again.
const idleCheckInterval = 30 * time.Second

// idleCheck paces the questions to a Ray whose autoscaler has exited.
type idleCheck struct {
	access rayhead.Access
	next   time.Time
}

// findIdleHead returns the UID of a head whose autoscaler has exited, if Ray has just said that nothing runs on it.
func findIdleHead(ctx context.Context, p *reconciliation, s *situation) types.UID {
	head, check := s.head(), &p.Memory.idleCheck
	mayBeReplaced := head != nil && !s.headIsIrreplaceable() && !s.takeover.SparesIdleHead(head)
	isCandidate := mayBeReplaced && autoscalerExit(head) != nil && p.Activity != nil
	if !isCandidate || !p.Reached(s.replaceAt[head.UID]) || !p.Reached(check.next) {
		return ""
	}
	check.next = p.Now().Add(idleCheckInterval)
	p.RequeueAt(check.next)
	at, err := check.access.Target(ctx, &p.Context, s.cluster, head)
	if err != nil {
		return ""
	}
	busy, err := p.Activity.Busy(ctx, at)
	if check.access.Note(err); busy || err != nil || awaitsVerdict(ctx, p) {
		return ""
	}
	return head.UID
}

// awaitsVerdict reports whether a RayJob may have yet to hear how its job ended. Only this head can tell it, so a job
// that has succeeded would otherwise count as lost.
func awaitsVerdict(ctx context.Context, p *reconciliation) bool {
	users := p.Borrowers(p.Key(p.Object.Name))
	if labels := p.Object.Labels; labels[rayv1.OriginKindLabel] == rayv1.RayJobKind {
		users = append(users, p.Key(labels[rayv1.OriginNameLabel]))
	}
	return slices.ContainsFunc(users, func(key types.NamespacedName) bool {
		var job rayv1.RayJob
		// A shared cluster may have had thousands, and a final state never changes.
		if p.API.Cache.Get(ctx, key, &job) == nil && job.Status.JobDeploymentStatus.Final() {
			return false
		}
		job = rayv1.RayJob{}
		if err := p.API.Live.Get(ctx, key, &job); err != nil {
			return !apierrors.IsNotFound(err)
		}
		state := job.Status.JobDeploymentStatus
		isFollowed := state == rayv1.JobDeploymentRunning || state == rayv1.JobDeploymentSuspending
		return isFollowed && job.Status.RayClusterName == p.Object.Name
	})
}
