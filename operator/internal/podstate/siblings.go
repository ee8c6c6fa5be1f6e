package podstate

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// mostGroups bounds what Siblings keeps of pods that have gone. It exceeds the clusters that are reconciled at once.
const mostGroups = 64

// Siblings lets the cached workers of a group share the parts in which they are equal, which are much of their
// memory. The zero value is ready, and safe for concurrent use.
type Siblings struct {
	mu     sync.Mutex
	latest map[groupKey]sharedParts
}

type groupKey struct{ namespace, cluster, group string }

type sharedParts struct {
	annotations                map[string]string
	owners                     []metav1.OwnerReference
	containers, initContainers []corev1.Container
}

// Share replaces parts of a trimmed pod with equal ones of an earlier pod. Nobody may change them afterwards.
func (s *Siblings) Share(pod *corev1.Pod) {
	if IsHead(pod) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := groupKey{pod.Namespace, pod.Labels[rayv1.ClusterLabel], pod.Labels[rayv1.GroupLabel]}
	if earlier, isKnown := s.latest[key]; isKnown {
		earlier.lendTo(pod)
	} else if s.latest == nil || len(s.latest) == mostGroups {
		s.latest = map[groupKey]sharedParts{}
	}
	s.latest[key] = sharedParts{pod.Annotations, pod.OwnerReferences, pod.Spec.Containers, pod.Spec.InitContainers}
}

func (p sharedParts) lendTo(pod *corev1.Pod) {
	if maps.Equal(p.annotations, pod.Annotations) {
		pod.Annotations = p.annotations
	}
	if reflect.DeepEqual(p.owners, pod.OwnerReferences) {
		pod.OwnerReferences = p.owners
	}
	if slices.EqualFunc(p.containers, pod.Spec.Containers, sameWhenTrimmed) {
		pod.Spec.Containers = p.containers
	}
	if slices.EqualFunc(p.initContainers, pod.Spec.InitContainers, sameWhenTrimmed) {
		pod.Spec.InitContainers = p.initContainers
	}
}
