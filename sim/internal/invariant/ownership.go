package invariant

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// This file keeps the operator from writing what is somebody else's.

// checkWrite judges a commit of the operator's, and notes one of the user's to a child.
func (m *Monitor) checkWrite(commit *apiserver.Commit) {
	written := m.members[commit.Object().GetUID()]
	isUpdate := commit.Old != nil && commit.New != nil
	switch {
	case m.witness != nil:
	case commit.Actor == apiserver.KubeRay:
		written.leftByKubeRay = true
	case commit.Actor == apiserver.GarbageCollector && commit.New == nil && commit.Kind.Foreign:
		written.collected[commit.Old.GetName()] = m.now()
	case commit.Actor == apiserver.User && commit.Deletes():
		written.lostUnwatched = written.lostUnwatched || commit.Kind.Foreign
		if c := m.clusters.ownerOf(commit.Old); c != nil && commit.Kind == kinds.RoleBinding {
			c.lostBinding = true
		}
	case commit.Actor == apiserver.User && isUpdate && !commit.Kind.IsRay():
		written.noteEdit(commit)
	case commit.Actor != apiserver.Operator:
	case m.isLeftToAnother(written.root):
		m.failf(
			FieldsKeepOwner,
			"the operator wrote %s, although managedBy names another controller",
			describe(commit.Object()),
		)
	case written.madeBy == apiserver.User && takesOver(commit) && !m.isRestoredChild(commit.Object()):
		m.failf(FieldsKeepOwner, "the operator changed %s, which is its user's", describe(commit.Object()))
	case commit.Old == nil:
		m.checkCreation(commit)
	case isUpdate && commit.Kind.IsRay():
		m.checkStatusWrite(commit.Old, commit.New)
	case isUpdate && commit.Kind == kinds.Pod:
		m.checkPodEdit(commit.Old.(*corev1.Pod), commit.New.(*corev1.Pod))
	case isUpdate:
		written.updated = true
		m.checkUpdate(written, commit.Old, commit.New)
	}
}

// takesOver reports whether a commit deletes an object beside the ray.io kinds and pods, or changes its spec.
func takesOver(commit *apiserver.Commit) bool {
	kind := commit.Kind
	if kind.IsRay() || kind == kinds.Pod || metav1.GetControllerOfNoCopy(commit.Object()) != nil {
		return false
	}
	return commit.Deletes() ||
		kind.HasSpec() && !equality.Semantic.DeepEqual(kind.Spec(commit.Old).Interface(), kind.Spec(commit.New).Interface())
}

// isRestoredChild reports whether the labels of an object make it the child of a RayJob that exists. A restore
// creates it as a user would, without its owner, so only its labels say whose it is.
func (m *Monitor) isRestoredChild(obj client.Object) bool {
	labels := obj.GetLabels()
	isParent := func(j *job) bool { return !j.gone && j.latest().Name == labels["ray.io/originated-from-cr-name"] }
	wasMadeForJob := labels["ray.io/originated-from-crd"] == rayv1.RayJobKind
	return wasMadeForJob && slices.ContainsFunc(m.jobs.all, isParent)
}

// isLeftToAnother reports whether the root of a family has always had another controller's name in managedBy.
func (m *Monitor) isLeftToAnother(root types.UID) bool {
	if c := m.clusters.get(root); c != nil {
		return !c.was(0, func(v *rayv1.RayCluster) bool { return isManaged(v.Spec.ManagedBy) })
	} else if j := m.jobs.get(root); j != nil {
		return !j.was(0, func(v *rayv1.RayJob) bool { return isManaged(v.Spec.ManagedBy) })
	}
	s := m.services.get(root)
	return s != nil && !s.was(0, func(v *rayv1.RayService) bool { return isManaged(v.Spec.ManagedBy) })
}

func (child *member) noteEdit(commit *apiserver.Commit) {
	before := len(child.addedAnnotations)
	for key := range commit.New.GetAnnotations() {
		if _, had := commit.Old.GetAnnotations()[key]; !had {
			child.addedAnnotations = append(child.addedAnnotations, key)
		}
	}
	// The API server gives an Ingress a class only if it has none.
	ingress, isIngress := commit.Old.(*networkingv1.Ingress)
	replacesClass := isIngress && ingress.Spec.IngressClassName != nil
	child.editedByUser = child.editedByUser || len(child.addedAnnotations) == before || replacesClass
}

// checkUpdate wants a child to keep what the user, a webhook or the API server has given it.
func (m *Monitor) checkUpdate(child *member, old, obj client.Object) {
	losesSomething := slices.ContainsFunc(child.addedAnnotations, func(key string) bool {
		return obj.GetAnnotations()[key] == "" && old.GetAnnotations()[key] != ""
	})
	switch obj := obj.(type) {
	case *networkingv1.Ingress:
		hadClass := old.(*networkingv1.Ingress).Spec.IngressClassName != nil
		losesSomething = losesSomething || hadClass && obj.Spec.IngressClassName == nil
	case *foreign.Route:
		losesSomething = losesSomething || obj.Spec.Host != old.(*foreign.Route).Spec.Host
	case *corev1.Service:
		for _, port := range obj.Spec.Ports {
			losesSomething = losesSomething ||
				slices.ContainsFunc(old.(*corev1.Service).Spec.Ports, func(was corev1.ServicePort) bool {
					return was.Name == port.Name && was.NodePort != port.NodePort && min(was.NodePort, port.NodePort) > 0
				}) && !m.namesNodePort(child, port.NodePort)
		}
	case *corev1.Secret:
		token := old.(*corev1.Secret).Data["auth_token"]
		losesSomething = losesSomething || !bytes.Equal(obj.Data["auth_token"], token)
	}
	if losesSomething {
		m.failf(FieldsKeepOwner, "the operator's update of %s undid what somebody else had set", describe(obj))
	}
}

// checkPodEdit lets the operator lift only its own gate from a pod, and change only its own labels and annotations.
func (m *Monitor) checkPodEdit(old, pod *corev1.Pod) {
	isLifted := func(gate corev1.PodSchedulingGate) bool {
		return gate.Name != rayv1.HeadRecordedGate && !slices.Contains(pod.Spec.SchedulingGates, gate)
	}
	losesAKey := func(before, after map[string]string) bool {
		for key, value := range before {
			if !hasAnyPrefix(key, "ray.io/", "raykeeper.io/") && after[key] != value {
				return true
			}
		}
		return false
	}
	if slices.ContainsFunc(old.Spec.SchedulingGates, isLifted) || losesAKey(old.Labels, pod.Labels) ||
		losesAKey(old.Annotations, pod.Annotations) {
		m.failf(FieldsKeepOwner, "the operator's edit of %s undid what somebody else had set", describe(pod))
	}
}

// namesNodePort reports whether the spec at the root of a family asks for a node port.
func (m *Monitor) namesNodePort(child *member, port int32) bool {
	for _, kind := range kinds.Ray {
		for _, obj := range m.API.Objects(kind).All() {
			if obj.GetUID() == child.root && strings.Contains(encode(&obj), fmt.Sprintf(`"nodePort":%d`, port)) {
				return true
			}
		}
	}
	return false
}
