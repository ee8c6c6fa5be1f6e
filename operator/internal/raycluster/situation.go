package raycluster

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
	"github.com/raykeeper/raykeeper/operator/pods"
)

// situation is all that a decision about pods rests on.
type situation struct {
	cfg      *config.Config
	now      time.Time
	cluster  *rayv1.RayCluster
	intent   *intent
	takeover takeover.Cluster
	view     pods.View
	// isFirstReconcile means that no earlier reconcile got as far as pods.
	isFirstReconcile bool

	// own holds the cluster's pods. heads, oldest first, and workers, by group, divide them.
	own     []*corev1.Pod
	heads   []*corev1.Pod
	workers map[string][]*corev1.Pod
	// predecessor is the head of an earlier cluster of this name. The head Service would select it too.
	predecessor *corev1.Pod
	// mayInheritPods means that such a cluster owns a pod which is not being deleted, and may have orphaned it since.
	mayInheritPods bool
	// replaceAt says when each dead pod may be replaced.
	replaceAt map[types.UID]time.Time
	// lastFailures says, by group, why a worker last died.
	lastFailures map[string]string
	// idleHead is a head whose autoscaler has exited, if Ray has just said that nothing runs on it.
	idleHead types.UID
}

func observe(p *reconciliation, view pods.View) *situation {
	wanted := p.Memory.intent.Get(p.Object, func() *intent { return intentOf(p.Config, p.Object) })
	s := newSituation(p.Config, p.Object, wanted, view, p.Now())
	s.replaceAt = p.Memory.failures.note(s.own, s.now)
	s.lastFailures = p.Memory.failures.causes
	return s
}

func newSituation(
	cfg *config.Config, cluster *rayv1.RayCluster, wanted *intent, view pods.View, now time.Time,
) *situation {
	s := &situation{
		cfg: cfg, now: now, cluster: cluster, intent: wanted, view: view,
		takeover: takeover.Cluster{Record: takeover.ClusterRecordOn(cluster), Object: cluster, Wanted: wanted.revision},
		own:      make([]*corev1.Pod, 0, len(view.Pods)), workers: map[string][]*corev1.Pod{},
	}
	for _, pod := range view.Pods {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.UID != cluster.UID {
			if podstate.IsHead(pod) {
				s.predecessor = pod
			}
			s.mayInheritPods = s.mayInheritPods || !podstate.Terminating(pod)
			continue
		}
		s.own = append(s.own, pod)
		if group := pod.Labels[rayv1.GroupLabel]; podstate.IsHead(pod) {
			s.heads = append(s.heads, pod)
		} else {
			s.workers[group] = append(s.workers[group], pod)
		}
	}
	slices.SortFunc(s.heads, oldestFirst)
	return s
}

// oldestFirst breaks a tie, which is likely in times that count seconds, by how far the pods have got.
func oldestFirst(a, b *corev1.Pod) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(progress(b), progress(a)),
		cmp.Compare(a.Name, b.Name))
}

// stage is how far a pod has got, and so how much work is lost with it.
type stage int

const (
	dead stage = iota
	unscheduled
	unready
	ready
)

func progress(pod *corev1.Pod) stage {
	switch {
	case podstate.Dead(pod):
		return dead
	case podstate.Ready(pod):
		return ready
	case pod.Spec.NodeName == "":
		return unscheduled
	default:
		return unready
	}
}

// head returns the head that stays, else one that is going, else nil.
func (s *situation) head() *corev1.Pod {
	if only, recorded := podstate.OnlyHead(s.cluster); recorded && s.runsEntrypoint() {
		return find(s.heads, func(pod *corev1.Pod) bool { return pod.UID == only.UID })
	}
	return cmp.Or(
		find(s.heads, func(pod *corev1.Pod) bool { return !podstate.Terminating(pod) && !podstate.Dead(pod) }),
		find(s.heads, func(pod *corev1.Pod) bool { return !podstate.Terminating(pod) }),
		find(s.heads, podstate.Terminating),
	)
}

func find(pods []*corev1.Pod, matches func(*corev1.Pod) bool) *corev1.Pod {
	if i := slices.IndexFunc(pods, matches); i >= 0 {
		return pods[i]
	}
	return nil
}

// removedGroups returns, in order, the names of the groups that have pods and are not in the spec.
func (s *situation) removedGroups() []string {
	var names []string
	for name := range s.workers {
		if _, wanted := s.intent.revision.Groups[name]; !wanted {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// outdated reports whether a new pod in this one's place would differ from it.
func (s *situation) outdated(pod *corev1.Pod) bool {
	return s.hasOtherSettings(pod) || s.takeover.PodRevision(pod).Own != s.intent.revision.For(pod).Own
}

// hasOtherSettings also notices options that were added empty, which change no revision.
func (s *situation) hasOtherSettings(pod *corev1.Pod) bool {
	shared, isRecorded := pod.Annotations[spechash.SharedSettingsAnnotation]
	return isRecorded && spechash.Hash(shared) != s.intent.shared
}

// abandoned reports whether a pod need not be waited for: a worker that has outlasted its grace period,
// as one on a lost node does. A head is always waited for, since two must never run.
func (s *situation) abandoned(pod *corev1.Pod) bool {
	return !podstate.IsHead(pod) && podstate.Overdue(pod, s.now)
}
