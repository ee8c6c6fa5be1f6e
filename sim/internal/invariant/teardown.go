package invariant

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// isOperators goes by the prefix, so that it also knows a finalizer that a later release adds.
func isOperators(finalizer string) bool {
	return strings.HasPrefix(finalizer, "ray.io/") || strings.HasPrefix(finalizer, "raykeeper.io/")
}

// isForeign is false also for the garbage collector's finalizers, which go by themselves.
func isForeign(finalizer string) bool {
	isCollectors := finalizer == metav1.FinalizerOrphanDependents || finalizer == metav1.FinalizerDeleteDependents
	return !isOperators(finalizer) && !isCollectors
}

// undeleted finds an object of any kind whose deletion waits for the operator.
func (m *Monitor) undeleted() *Unmet {
	for _, kind := range kinds.All {
		for _, obj := range m.API.Objects(kind).All() {
			at := slices.IndexFunc(obj.GetFinalizers(), isOperators)
			if obj.GetDeletionTimestamp() != nil && at >= 0 {
				m.cover(DeletionEnds)
				return unmet(DeletionEnds, "%s/%s is still being deleted, held by %s",
					kind.Name, obj.GetName(), obj.GetFinalizers()[at])
			}
		}
	}
	return nil
}

// Remains finds what is left after the user has deleted every ray.io object.
func (m *Monitor) Remains() *Unmet {
	found := firstOf(m.undeleted(), first(m.jobs.all, m.checkDrivers), first(m.clusters.all, m.checkKeys))
	if found != nil {
		return found
	}
	m.cover(NoLeaks)
	for _, kind := range kinds.All {
		for _, obj := range m.API.Objects(kind).All() {
			if !m.existsForRay(obj) || m.mayRemain(obj) {
				continue
			}
			if obj.GetDeletionTimestamp() != nil {
				return unmet(DeletionEnds, "%s/%s is still being deleted", kind.Name, obj.GetName())
			}
			return unmet(NoLeaks, "%s/%s is left although every ray.io object was deleted", kind.Name, obj.GetName())
		}
	}
	return nil
}

// existsForRay reports whether an object is of a ray.io kind, or was made by the operator or on its behalf.
func (m *Monitor) existsForRay(obj client.Object) bool {
	made := m.members[obj.GetUID()]
	if pod, isPod := obj.(*corev1.Pod); isPod && pod.Labels[rayapi.ClusterLabel]+pod.Labels[rayapi.OriginKindLabel] != "" {
		return true
	}
	// Kubernetes makes EndpointSlices for the operator's Services, and cert-manager Secrets for its Certificates.
	isInRaysFamily := m.clusters.get(made.root) != nil || m.jobs.get(made.root) != nil || m.services.get(made.root) != nil
	isKubernetes := made.madeBy == apiserver.Controller && (isInRaysFamily || kinds.Of(obj) == kinds.Secret)
	return kinds.Of(obj).IsRay() || made.madeBy == apiserver.Operator || made.madeBy == world.Restorer || isKubernetes
}

func (m *Monitor) mayRemain(obj client.Object) bool {
	return m.exempt(RetainedClaim, m.isRetained(obj)) || m.exempt(ForeignFinalizer, m.awaitsForeignFinalizer(obj)) ||
		m.exempt(UnclaimedSecret, m.wasIssuedTooLate(obj)) || m.exempt(Orphaned, m.hasNoHeir(obj))
}

// wasIssuedTooLate reports whether an object is a Secret of cert-manager's whose cluster went before using it.
// cert-manager gives a Secret no owner. The operator does, before it makes the next pod.
func (m *Monitor) wasIssuedTooLate(obj client.Object) bool {
	known := m.members[obj.GetUID()]
	isCopyOfIssued := known.madeBy == world.Restorer && known.owner == nil
	isIssued := kinds.Of(obj) == kinds.Secret && (known.madeBy == apiserver.Controller || isCopyOfIssued)
	issuedAt := obj.GetCreationTimestamp().Time
	mountsOne := func(p *pod) bool {
		isOperators := m.members[p.UID].madeBy == apiserver.Operator
		options := p.madeFrom[0].Spec.TLSOptions
		return isOperators && p.CreationTimestamp.After(issuedAt) && options != nil && isOn(options.Enabled)
	}
	usedIt := func(c *cluster) bool {
		isItsCluster := strings.Contains(obj.GetName(), c.name()) && !c.latest().CreationTimestamp.After(issuedAt)
		_, uidPrefix, _ := strings.Cut(obj.GetName(), "-ca-secret-")
		return isItsCluster && strings.HasPrefix(string(c.latest().UID), uidPrefix) &&
			slices.ContainsFunc(c.pods.all, mountsOne)
	}
	return isIssued && !slices.ContainsFunc(m.clusters.all, usedIt)
}

// isRetained reports whether an object is the claim of a cluster whose spec has asked for it to be kept.
func (m *Monitor) isRetained(obj client.Object) bool {
	retains := func(v *rayv1.RayCluster) bool {
		options := v.Spec.GcsFaultToleranceOptions
		return options != nil && options.Storage != nil &&
			ptr.Deref(options.Storage.DeletionPolicy, "") == rayv1.GcsStorageRetain
	}
	// A later cluster of the same name may have no use for the claim.
	return kinds.Of(obj) == kinds.Claim && slices.ContainsFunc(m.clusters.all, func(c *cluster) bool {
		return c.name() == obj.GetLabels()[rayapi.ClusterLabel] && c.was(0, retains)
	})
}

// awaitsForeignFinalizer reports whether an object, or one that owns it, is held by somebody else.
func (m *Monitor) awaitsForeignFinalizer(obj client.Object) bool {
	if obj.GetDeletionTimestamp() != nil && slices.ContainsFunc(obj.GetFinalizers(), isForeign) {
		return true
	}
	owner := metav1.GetControllerOfNoCopy(obj)
	if owner == nil || kinds.Named(owner.Kind) == nil {
		return false
	}
	stored := m.API.Lookup(kinds.Named(owner.Kind), client.ObjectKey{Namespace: obj.GetNamespace(), Name: owner.Name})
	return stored != nil && m.awaitsForeignFinalizer(stored)
}

// checkKeys wants a deleted cluster's keys erased, or a warning that they were not.
func (m *Monitor) checkKeys(c *cluster) *Unmet {
	v := c.latest()
	needsCleanup := c.gone && c.storage.Redis != "" && m.config.RedisCleanup
	if !needsCleanup || m.warned[warning{v.UID, "ForceDeletedStuckCluster"}] {
		return nil
	}
	if m.cover(NoLeaks); !m.Ray.HasKeys(c.storage) || c.erased {
		return nil
	}
	sharesStorage := func(other *cluster) bool { return other != c && other.storage == c.storage }
	const namespace = "ray.io/external-storage-namespace"
	moved := encode(v.Spec.GcsFaultToleranceOptions) != encode(c.storageNamedBy.Spec.GcsFaultToleranceOptions) ||
		v.Annotations[namespace] != c.storageNamedBy.Annotations[namespace]
	if m.exempt(InheritedKeys, slices.ContainsFunc(m.clusters.all, sharesStorage)) || m.exempt(MovedKeys, moved) ||
		m.exempt(LostWarning, c.lostWarning) || m.exempt(Orphaned, c.was(0, orphans)) ||
		m.exempt(KeysWithoutFinalizer, c.wentUnguarded) {
		return nil
	}
	return unmet(NoLeaks, "raycluster/%s has gone, and left its keys in Redis without a warning", v.Name)
}
