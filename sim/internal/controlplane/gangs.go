package controlplane

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// gangName names the PodGroup that a pod has joined, under any of the schedulers that have one.
func gangName(pod *corev1.Pod) string {
	switch {
	case pod.Spec.SchedulerName == "volcano":
		return pod.Annotations["scheduling.k8s.io/group-name"]
	case pod.Spec.SchedulerName == "scheduler-plugins-scheduler":
		return pod.Labels["scheduling.x-k8s.io/pod-group"]
	case pod.Spec.SchedulingGroup != nil:
		return *pod.Spec.SchedulingGroup.PodGroupName
	}
	return ""
}

// GangIncomplete is the message of a pod that waits for the rest of its gang.
const GangIncomplete = "pod group is not ready"

// awaitsGang reports whether a pod's PodGroup is missing, or has fewer pods than its minimum.
func (s *Scheduler) awaitsGang(pod *corev1.Pod) bool {
	name := gangName(pod)
	if name == "" {
		return false
	}
	var lacking int32
	if group := apiserver.Find[*foreign.VolcanoPodGroup](s.api, name); group != nil {
		lacking = group.Spec.MinMember
	} else if group := apiserver.Find[*foreign.CoschedulingPodGroup](s.api, name); group != nil {
		lacking = group.Spec.MinMember
	} else if group := apiserver.Find[*foreign.WorkloadPodGroup](s.api, name); group != nil {
		lacking = group.Spec.SchedulingPolicy.Gang.MinCount
	} else {
		return true
	}
	for _, member := range apiserver.All[*corev1.Pod](s.api) {
		if gangName(member) == name && rayapi.IsActive(member) && len(member.Spec.SchedulingGates) == 0 {
			lacking--
		}
	}
	return lacking > 0
}
