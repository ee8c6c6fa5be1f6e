package raycluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// needsRecreation reports whether a pod is one that makes the strategy replace all.
func (s *situation) needsRecreation(pod *corev1.Pod) bool {
	if s.abandoned(pod) || s.headIsIrreplaceable() {
		return false
	}
	if s.isOnEarlierFlavor(pod) {
		return true
	}
	// Once such a head has gone, only the workers that went with it show that the recreation is not over.
	goesWithHead := podstate.IsHead(pod) || podstate.Terminating(pod) && len(s.heads) == 0
	if s.cluster.Spec.UpgradeType() != rayv1.ClusterUpgradeNone && goesWithHead && s.hasOtherSettings(pod) {
		return true
	}
	switch s.cluster.Spec.UpgradeType() {
	case rayv1.ClusterUpgradeRecreate:
		return s.takeover.PodRevision(pod).Cluster != s.intent.revision.Cluster
	case rayv1.ClusterUpgradeRollingUpdate:
		return s.takeover.PodRevision(pod).Head != s.intent.revision.Head
	default:
		return false
	}
}

// isOnEarlierFlavor finds a pod from before a suspension that the operator never saw. Kueue does not wait for a cluster
// that is not ready, so it can preempt one and admit it to other nodes within a moment.
func (s *situation) isOnEarlierFlavor(pod *corev1.Pod) bool {
	wasNotWaitedFor := pod.Labels[rayv1.KueuePodSetLabel] != "" && s.cluster.Status.State != rayv1.ClusterReady
	if !wasNotWaitedFor || !s.outdated(pod) {
		return false
	}
	template := &s.cluster.Spec.HeadGroupSpec.Template
	if !podstate.IsHead(pod) {
		groups := s.cluster.Spec.WorkerGroupSpecs
		name := pod.Labels[rayv1.GroupLabel]
		at := slices.IndexFunc(groups, func(group rayv1.WorkerGroupSpec) bool { return group.GroupName == name })
		if at < 0 {
			return false
		}
		template = &groups[at].Template
	}
	for key, value := range template.Spec.NodeSelector {
		if pod.Spec.NodeSelector[key] != value {
			return true
		}
	}
	return false
}

// recreate reports whether all pods are being replaced. Nothing is created until the old ones have gone.
// The pods themselves say how far that has got, so a restart or a second edit needs no bookkeeping.
func (n *plan) recreate(s *situation) bool {
	if !slices.ContainsFunc(s.own, s.needsRecreation) {
		return false
	}
	n.awaitGrace(s, s.own)
	if slices.ContainsFunc(s.own, func(pod *corev1.Pod) bool {
		return !podstate.Terminating(pod) && s.needsRecreation(pod)
	}) {
		cause := "the spec changed and the upgrade strategy is Recreate"
		if s.cluster.Spec.UpgradeType() == rayv1.ClusterUpgradeRollingUpdate {
			cause = "the head changed, and Ray nodes must match their head, so all pods are recreated instead of rolled"
		}
		if slices.ContainsFunc(s.own, s.isOnEarlierFlavor) {
			cause = "Kueue has admitted the cluster to other nodes"
		}
		n.remove(ofAll, cause, s.own...)
	}
	return true
}

const replacedByRoll = "a rolling update replaces it"

// withoutReplacements leaves out the growth of groups that are being rolled. It counts on their outdated pods going, so
// after a deletion that has failed it would exceed the surge.
func (n plan) withoutReplacements() plan {
	n.growth = slices.DeleteFunc(slices.Clone(n.growth), func(g growth) bool {
		return slices.ContainsFunc(n.deletions, func(d deletion) bool {
			return d.cause == replacedByRoll && slices.ContainsFunc(d.pods, func(pod *corev1.Pod) bool {
				return pod.Labels[rayv1.GroupLabel] == g.group.GroupName
			})
		})
	})
	return n
}

// roll dismisses as many outdated replicas as a rolling update allows, and returns how many replicas
// the group may have beyond its target. New replicas that are not ready use up the allowance, which
// halts an update to a template that does not work.
func (g *groupPlan) roll() (surge int) {
	if g.s.cluster.Spec.UpgradeType() != rayv1.ClusterUpgradeRollingUpdate || g.s.headIsLost() {
		return 0
	}
	var outdated, current []replica
	unavailable, surge := rollingLimits(g.s.cluster.Spec.UpgradeStrategy.RollingUpdate, g.wanted)
	allowance := len(g.staying) - max(g.wanted-unavailable, 0)
	for _, r := range g.staying {
		if r.has(g.s.outdated) {
			outdated = append(outdated, r)
			continue
		}
		current = append(current, r)
		if r.progress(g.hosts) != ready {
			allowance--
		}
	}
	sortExpendableFirst(outdated, g.hosts)
	for ; allowance > 0 && len(outdated) > 0; allowance-- {
		g.dismiss(replacedByRoll, outdated[0])
		outdated = outdated[1:]
	}
	g.staying = slices.Concat(current, outdated)
	if len(outdated) == 0 {
		return 0
	}
	return surge
}

// rollingLimits resolves percentages as a Deployment does, and like it never lets both round down to nothing.
func rollingLimits(options *rayv1.RollingUpdateOptions, replicas int) (unavailable, surge int) {
	set := ptr.Deref(options, rayv1.RollingUpdateOptions{})
	// Validation has rejected what does not parse.
	unavailable, _ = intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(set.MaxUnavailable,
		intstr.FromInt32(1)), replicas, false)
	surge, _ = intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(set.MaxSurge, intstr.FromInt32(0)), replicas,
		true)
	if unavailable == 0 && surge == 0 {
		return 1, 0
	}
	return unavailable, surge
}
