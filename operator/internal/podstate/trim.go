package podstate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Trim keeps, of a pod's spec, only what reconcilers read. Pods are patched and never updated,
// so nothing that is dropped here can be written back.
func Trim(pod *corev1.Pod) {
	identity := identityOf(pod)
	pod.Spec = corev1.PodSpec{
		Containers:                    trimContainers(pod.Spec.Containers),
		InitContainers:                trimContainers(pod.Spec.InitContainers),
		NodeName:                      pod.Spec.NodeName,
		NodeSelector:                  pod.Spec.NodeSelector,
		RestartPolicy:                 pod.Spec.RestartPolicy,
		SchedulingGates:               pod.Spec.SchedulingGates,
		TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds,
	}
	identity.putBack(pod)
}

// rayMark is what is kept of the Ray container's variables, by which it is told from a proxy in front of it.
var rayMark = []corev1.EnvVar{{Name: StartCommandEnv}}

func trimContainers(containers []corev1.Container) []corev1.Container {
	if len(containers) == 0 {
		return nil
	}
	trimmed := make([]corev1.Container, len(containers))
	for i := range containers {
		trimmed[i] = corev1.Container{
			Name: containers[i].Name, Image: containers[i].Image, RestartPolicy: containers[i].RestartPolicy,
		}
		if HasVariable(&containers[i], StartCommandEnv) {
			trimmed[i].Env = rayMark
		}
	}
	return trimmed
}

// sameWhenTrimmed compares all that trimContainers keeps.
func sameWhenTrimmed(a, b corev1.Container) bool {
	return a.Name == b.Name && a.Image == b.Image && ptr.Equal(a.RestartPolicy, b.RestartPolicy) &&
		len(a.Env) == len(b.Env) && tokenSourceIn(&a) == tokenSourceIn(&b)
}
