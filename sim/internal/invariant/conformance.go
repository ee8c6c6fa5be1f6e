package invariant

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/invariant/rendered"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds what the operator creates to the promises of package rendered.

func (m *Monitor) promised(v *rayv1.RayCluster) rendered.Cluster {
	view := rendered.Cluster{RayCluster: v, Config: &m.config}
	for _, earlier := range m.clusters.all {
		if uid := earlier.latest().UID; uid != v.UID && earlier.name() == v.Name {
			m.noteInheritance(&view, uid)
		}
	}
	return view
}

// noteInheritance looks for a head or a certificate authority that a cluster has taken over from an earlier one.
func (m *Monitor) noteInheritance(view *rendered.Cluster, earlier types.UID) {
	usesItsKeys := func(p *pod) bool {
		wasTurnedAway := p.byOperator && p.readyUntil == never && m.clusters.get(view.UID).mayHaveOnlyOneHead()
		return p.Annotations[rayv1.StorageNamespaceAnnotation] == string(earlier) && !wasTurnedAway
	}
	if c := m.clusters.get(view.UID); c != nil && len(c.heads(usesItsKeys)) > 0 {
		view.KeysFrom = earlier
	}
	for _, certificate := range apiserver.All[*foreign.Certificate](m.API) {
		if certificate.Spec.SecretName == view.Name+"-ca-secret-"+string(earlier)[:8] {
			view.AuthorityFrom = earlier
		}
	}
}

// conforms wants a new object to be right for one of the versions that it may have been made from.
func conforms[T client.Object](m *Monitor, made client.Object, sources []T, check func(T) error) {
	m.cover(AsDeclared)
	var err error
	for _, source := range sources {
		if err = check(source); err == nil {
			return
		}
	}
	m.failf(AsDeclared, "%s/%s is not as its spec asks: %v", kinds.Of(made).Name, made.GetName(), err)
}

func (m *Monitor) checkNewPod(p *pod) {
	check := func(v *rayv1.RayCluster) error { return m.promised(v).CheckNewPod(p.Pod) }
	conforms(m, p.Pod, p.madeFrom, check)
}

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
	case isUpdate && commit.Kind != kinds.Pod:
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
	child.editedByUser = child.editedByUser || len(child.addedAnnotations) == before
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

// checkCreation judges an object other than a pod that the operator has created.
func (m *Monitor) checkCreation(commit *apiserver.Commit) {
	horizon := m.horizon()
	switch obj := commit.New.(type) {
	case *rayv1.RayCluster:
		if j := m.jobs.ownerOf(obj); j != nil {
			conforms(m, obj, j.since(horizon), m.promised(obj).CheckMadeForJob)
		} else if s := m.services.ownerOf(obj); s != nil {
			conforms(m, obj, s.since(horizon), func(v *rayv1.RayService) error { return m.checkServicesCluster(s, v, obj) })
		}
	case *batchv1.Job:
		m.checkNewBatchJob(obj)
	case *corev1.PersistentVolumeClaim:
		if c := m.clusterNamed(obj.Labels[rayapi.ClusterLabel]); c != nil {
			conforms(m, obj, c.since(horizon), func(v *rayv1.RayCluster) error { return m.promised(v).CheckNewClaim(obj) })
		}
	}
}

func (m *Monitor) checkServicesCluster(s *service, v *rayv1.RayService, made *rayv1.RayCluster) error {
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	replaced := m.clusters.get(made.UID).replaces
	if isCopy := replaced != nil && !s.fits(replaced, v); isCopy {
		// checkReplacement compares it with the original.
		return nil
	}
	if !m.isIncremental(v) || v.Status.ActiveServiceStatus.RayClusterName == "" {
		return m.promised(made).CheckMadeForService(v, false)
	}
	// A cluster that traffic moves to in steps starts small, unless the active one has just gone or lost its head.
	err := m.promised(made).CheckMadeForService(withoutMinimums(v), true)
	if err != nil && (active == nil || active.headWasLost || replaced != nil) {
		return m.promised(made).CheckMadeForService(v, false)
	}
	return err
}

// withoutMinimums returns a service as its new cluster starts: with no worker at all if the old one has to make room.
func withoutMinimums(v *rayv1.RayService) *rayv1.RayService {
	if ptr.Deref(stepsOf(v).MaxUnavailablePercent, 0) == 0 {
		return v
	}
	v = v.DeepCopy()
	for i := range v.Spec.RayClusterSpec.WorkerGroupSpecs {
		v.Spec.RayClusterSpec.WorkerGroupSpecs[i].MinReplicas = new(int32(0))
	}
	return v
}

func (m *Monitor) checkNewBatchJob(batch *batchv1.Job) {
	if c := m.clusters.ownerOf(batch); c != nil {
		conforms(m, batch, c.since(m.horizon()), func(v *rayv1.RayCluster) error {
			return m.promised(v).CheckRedisCleanup(batch)
		})
	}
	j := m.jobs.ownerOf(batch)
	if j == nil {
		return
	}
	var targets []*rayv1.RayCluster
	for _, c := range m.clusters.all {
		if c.name() == j.latest().Status.RayClusterName {
			targets = slices.Concat(targets, c.since(m.horizon()))
		}
	}
	conforms(m, batch, j.since(m.horizon()), func(v *rayv1.RayJob) (err error) {
		for _, target := range targets {
			if err = m.promised(target).CheckSubmitter(batch, v); err == nil {
				break
			}
		}
		return err
	})
}
