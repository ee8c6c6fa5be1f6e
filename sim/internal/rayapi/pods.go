// Package rayapi reads pods and ray.io objects as their published contract describes them. It is
// written apart from the operator's own helpers, so that a mistake there is not repeated in the
// models and invariants that judge it.
package rayapi

import corev1 "k8s.io/api/core/v1"

// Labels of the published contract.
const (
	ClusterLabel     = "ray.io/cluster"
	NodeTypeLabel    = "ray.io/node-type"
	GroupLabel       = "ray.io/group"
	ServeLabel       = "ray.io/serve"
	ReplicaNameLabel = "ray.io/worker-group-replica-name"
	OriginKindLabel  = "ray.io/originated-from-crd"
	OriginNameLabel  = "ray.io/originated-from-cr-name"
)

// Names of the containers that the operator adds.
const (
	WaitContainer        = "wait-gcs-ready"
	CertificateContainer = "wait-for-tls-ip-san"
	AutoscalerContainer  = "autoscaler"
	SubmitterContainer   = "ray-job-submitter"
)

// IsHead reports whether a pod is a cluster's head.
func IsHead(pod *corev1.Pod) bool { return pod.Labels[NodeTypeLabel] == "head" }

// IsWorker reports whether a pod is a cluster's worker.
func IsWorker(pod *corev1.Pod) bool { return pod.Labels[NodeTypeLabel] == "worker" }

// IsNode reports whether a pod is a head or a worker.
func IsNode(pod *corev1.Pod) bool { return IsHead(pod) || IsWorker(pod) }

// IsRedisCleanup reports whether a pod erases a cluster's keys.
func IsRedisCleanup(pod *corev1.Pod) bool { return pod.Labels[NodeTypeLabel] == "redis-cleanup" }

// HasEnded reports whether a pod is in a terminal phase.
func HasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// IsActive reports whether a pod has neither ended nor begun to terminate.
func IsActive(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && !HasEnded(pod) }

// IsReady reports a pod's Ready condition.
func IsReady(pod *corev1.Pod) bool {
	for i := range pod.Status.Conditions {
		if condition := &pod.Status.Conditions[i]; condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

// IsHeldUnready reports whether Ray's container is ready, and another one is not.
func IsHeldUnready(pod *corev1.Pod) bool {
	rayIsReady, othersAreReady := false, true
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == Main(pod).Name {
			rayIsReady = status.Ready
		} else {
			othersAreReady = othersAreReady && status.Ready
		}
	}
	return rayIsReady && !othersAreReady
}

// IsDead reports whether a pod shows that its Ray container will never run again.
func IsDead(pod *corev1.Pod) bool {
	if HasEnded(pod) {
		return true
	}
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == Main(pod).Name {
			return status.State.Terminated != nil && pod.Spec.RestartPolicy == corev1.RestartPolicyNever
		}
	}
	return false
}

// IsSubmitter reports whether a pod belongs to a RayJob's submitter Job.
func IsSubmitter(pod *corev1.Pod) bool {
	return pod.Labels[OriginKindLabel] == "RayJob" && pod.Labels["job-name"] != "" && !IsRedisCleanup(pod)
}
