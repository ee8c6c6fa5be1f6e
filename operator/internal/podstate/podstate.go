// Package podstate reads the state of the pods that the operator makes.
package podstate

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// IsHead reports whether a pod is a head. Its group's name does not tell, since a worker group may be called headgroup.
func IsHead(pod *corev1.Pod) bool {
	return rayv1.NodeType(pod.Labels[rayv1.NodeTypeLabel]) == rayv1.HeadNode
}

// Condition returns one of a pod's conditions, or nil.
func Condition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if pod.Status.Conditions[i].Type == kind {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// Ready reports whether a pod is running, ready and not being deleted.
func Ready(pod *corev1.Pod) bool {
	ready := Condition(pod, corev1.PodReady)
	return !Terminating(pod) && pod.Status.Phase == corev1.PodRunning && ready != nil &&
		ready.Status == corev1.ConditionTrue
}

// RayIsUp is also true of a pod that only another container, such as a dead sidecar, keeps unready. The pod may be nil.
func RayIsUp(pod *corev1.Pod) bool {
	if pod == nil || Terminating(pod) || Unreported(pod) {
		return false
	}
	ray := Ray(pod)
	containerIsReady := ray != nil && ray.Ready
	return Ready(pod) || containerIsReady
}

// Unreported reports whether a pod's node has gone silent. The control plane then marks the pod unready,
// and leaves its containers as the kubelet last described them.
func Unreported(pod *corev1.Pod) bool {
	ready, ray := Condition(pod, corev1.PodReady), Ray(pod)
	return ready != nil && ready.Status != corev1.ConditionTrue && ray != nil && ray.Ready &&
		ready.Reason != "ContainersNotReady" && ready.Reason != "ReadinessGatesNotReady"
}

// OnLostNode reports whether a pod's node has stopped reporting. A pod that was not ready at that time shows it only
// once it has been evicted for it, and has failed to go.
func OnLostNode(pod *corev1.Pod, now time.Time) bool {
	eviction := Disruption(pod)
	wasEvictedByTaint := eviction != nil && eviction.Reason == "DeletionByTaintManager"
	isStuck := wasEvictedByTaint && Overdue(pod, now)
	return Unreported(pod) || isStuck
}

// Terminating reports whether a pod is being deleted.
func Terminating(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil
}

// GraceEnd returns when a terminating pod's grace period is certain to be over.
func GraceEnd(pod *corev1.Pod) time.Time {
	return pod.DeletionTimestamp.Add(time.Second)
}

// Overdue reports whether a pod has outlasted its grace period, as one does whose node is lost.
func Overdue(pod *corev1.Pod, now time.Time) bool {
	return Terminating(pod) && !now.Before(GraceEnd(pod))
}

// Container returns the status of a container, or nil.
func Container(pod *corev1.Pod, name string) *corev1.ContainerStatus {
	for i := range pod.Status.ContainerStatuses {
		if pod.Status.ContainerStatuses[i].Name == name {
			return &pod.Status.ContainerStatuses[i]
		}
	}
	return nil
}

// Ray returns the status of the Ray container, or nil. Statuses are sorted by name, so it need not be the first.
func Ray(pod *corev1.Pod) *corev1.ContainerStatus {
	return mainContainer(pod, StartCommandEnv)
}

// Restarts returns how often the Ray container has been started again.
func Restarts(pod *corev1.Pod) int32 {
	if ray := Ray(pod); ray != nil {
		return ray.RestartCount
	}
	return 0
}

// LastExitOfRay returns the latest end of the Ray container, or nil if it has never ended.
func LastExitOfRay(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	ray := Ray(pod)
	if ray == nil {
		return nil
	}
	return cmp.Or(ray.State.Terminated, ray.LastTerminationState.Terminated)
}

// Disruption returns the condition that says why Kubernetes is ending a pod, as for a drain or a preemption, or nil.
func Disruption(pod *corev1.Pod) *corev1.PodCondition {
	target := Condition(pod, corev1.DisruptionTarget)
	// Kubernetes sets the condition first, and may yet fail to delete the pod.
	isGoing := Terminating(pod) || Dead(pod)
	if target == nil || target.Status != corev1.ConditionTrue || !isGoing {
		return nil
	}
	return target
}

// Dead reports whether Ray has ended in a pod and the kubelet will not start it again. A sidecar can
// keep such a pod in the phase Running.
func Dead(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded {
		return true
	}
	ray := Ray(pod)
	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever && ray != nil && ray.State.Terminated != nil
}
