package raycluster

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
)

// revisionAnnotation holds, on a pod, the three hashes of a podRevision, separated by commas.
const revisionAnnotation = rayv1.OwnPrefix + "revision"

// podRevision identifies the spec that a pod was made from.
type podRevision struct {
	cluster, head spechash.Hash
	// own covers the pod's group, or the head.
	own spechash.Hash
}

func revisionFor(pod *corev1.Pod, spec spechash.Revision) podRevision {
	if podstate.IsHead(pod) {
		return podRevision{spec.Cluster, spec.Head, spec.Head}
	}
	return podRevision{spec.Cluster, spec.Head, spec.Groups[pod.Labels[rayv1.GroupLabel]]}
}

func stamp(pod *corev1.Pod, spec spechash.Revision) {
	r := revisionFor(pod, spec)
	pod.Annotations[revisionAnnotation] = string(r.cluster + "," + r.head + "," + r.own)
	if podstate.IsHead(pod) {
		pod.Annotations[rayv1.RecreateHashAnnotation] = string(r.cluster)
	}
}

// stampOf reads a pod's revision. A pod that KubeRay made has none.
func stampOf(pod *corev1.Pod) (podRevision, bool) {
	cluster, rest, _ := strings.Cut(pod.Annotations[revisionAnnotation], ",")
	head, own, whole := strings.Cut(rest, ",")
	return podRevision{spechash.Hash(cluster), spechash.Hash(head), spechash.Hash(own)}, whole && spechash.Hash(cluster).Own()
}

// madeFrom returns a pod's revision. A pod without one is taken to be from the spec at which it was adopted.
func (s *situation) madeFrom(pod *corev1.Pod) podRevision {
	if revision, stamped := stampOf(pod); stamped {
		return revision
	}
	if s.adopted.covers(pod) {
		return revisionFor(pod, s.adopted.Revision)
	}
	return revisionFor(pod, s.intent.revision)
}

// outdated reports whether a new pod in this one's place would differ from it.
func (s *situation) outdated(pod *corev1.Pod) bool {
	return s.madeFrom(pod).own != revisionFor(pod, s.intent.revision).own
}
