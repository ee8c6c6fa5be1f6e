package apiserver

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// Delete deletes the object with obj's name, on the precondition of obj's UID if it has one. A
// running pod gets its grace period, and an object with finalizers stays until they are removed.
func (s *Server) Delete(actor Actor, obj client.Object) error { return s.delete(actor, obj, true) }

// DeleteNow is Delete without a grace period.
func (s *Server) DeleteNow(actor Actor, obj client.Object) error { return s.delete(actor, obj, false) }

func (s *Server) delete(actor Actor, obj client.Object, graceful bool) error {
	kind := KindOf(obj)
	old, err := s.Get(kind, client.ObjectKeyFromObject(obj))
	if err != nil {
		return err
	}
	if obj.GetUID() != "" && obj.GetUID() != old.GetUID() {
		return wrongUID(kind, obj.GetUID(), old)
	}
	var grace int64
	if pod, ok := old.(*corev1.Pod); ok && graceful && pod.Spec.NodeName != "" && !rayapi.HasEnded(pod) {
		grace = *pod.Spec.TerminationGracePeriodSeconds
	}
	if grace == 0 && len(old.GetFinalizers()) == 0 {
		s.commit(actor, kind, old, nil)
		return nil
	}
	if running := old.GetDeletionGracePeriodSeconds(); running != nil && *running <= grace {
		return nil
	}
	marked := kinds.ShallowCopy(old)
	marked.SetDeletionTimestamp(new(metav1.NewTime(s.Now().Add(time.Duration(grace) * time.Second))))
	marked.SetDeletionGracePeriodSeconds(&grace)
	if old.GetDeletionTimestamp() == nil && old.GetGeneration() > 0 {
		marked.SetGeneration(old.GetGeneration() + 1)
	}
	s.commit(actor, kind, old, marked)
	return nil
}

// mayGo reports whether nothing holds a deleted object any longer.
func mayGo(obj client.Object) bool {
	return obj.GetDeletionTimestamp() != nil && len(obj.GetFinalizers()) == 0 && ptr.Deref(obj.GetDeletionGracePeriodSeconds(), 0) == 0
}
