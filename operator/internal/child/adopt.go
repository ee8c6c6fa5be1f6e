package child

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// A restore from backup, a deletion that orphans and `kubectl replace` all leave children without an owner. As with a
// ReplicaSet's pods, one that has the operator's labels is owned again, so that it goes with its owner.

// IsOwnerless reports whether an object has no controller, and is not on its way out.
func IsOwnerless(obj metav1.Object) bool {
	return metav1.GetControllerOfNoCopy(obj) == nil && obj.GetDeletionTimestamp() == nil
}

// IsOrphanOf reports whether an ownerless object is labelled as made for the owner, which is of the given kind.
func IsOrphanOf(obj metav1.Object, kind string, owner metav1.Object) bool {
	labels := obj.GetLabels()
	return IsOwnerless(obj) && labels[rayv1.OriginKindLabel] == kind && labels[rayv1.OriginNameLabel] == owner.GetName()
}

// AwaitsFirstReconcile finds a restored cluster or job that has yet to adopt its own children. Were it deleted now,
// they would stay for ever.
func AwaitsFirstReconcile(obj client.Object) bool {
	if obj.GetLabels()[rayv1.VeleroRestoreLabel] == "" || obj.GetDeletionTimestamp() != nil {
		return false
	}
	switch obj := obj.(type) {
	case *rayv1.RayCluster:
		return obj.Status.ObservedGeneration == 0 && rayv1.IsOperatorManaged(obj.Spec.ManagedBy)
	case *rayv1.RayJob:
		return obj.Status.ObservedGeneration == 0 && rayv1.IsOperatorManaged(obj.Spec.ManagedBy)
	default:
		return false
	}
}

// Controller returns the reference by which an object of one of Ray's kinds controls its children.
func Controller(kind string, owner metav1.Object) metav1.OwnerReference {
	return *metav1.NewControllerRef(owner, rayv1.GroupVersion.WithKind(kind))
}

// Adopt gives an ownerless object a controller, in the API server and in obj.
func Adopt[T any, P Object[T]](
	ctx context.Context, c *reconciler.Context, obj P, controller metav1.OwnerReference,
) error {
	// The object may have been orphaned since the owner was last confirmed. Owning it again would get it deleted.
	if err := c.ConfirmAgain(ctx); err != nil {
		return err
	}
	owners := WithController(obj, controller)
	adopted := P(obj.DeepCopy())
	var err error
	if isOnlyPatched(obj) {
		edit := apiwrite.Metadata{ResourceVersion: obj.GetResourceVersion(), OwnerReferences: owners}
		err = Patch[T](ctx, c, "", adopted, edit.Patch())
	} else {
		adopted.SetOwnerReferences(owners)
		err = Update[T](ctx, c, "", adopted)
	}
	if err != nil {
		return err
	}
	*obj = *adopted
	c.Eventf(kube.ActionUpdate, "Adopted", "Adopted %s %s, which had no owner", kindOf(obj), obj.GetName())
	return nil
}

// WithController returns an object's owners with one more. An entry for the same owner that does not control goes.
func WithController(obj metav1.Object, controller metav1.OwnerReference) []metav1.OwnerReference {
	isSame := func(owner metav1.OwnerReference) bool { return owner.UID == controller.UID }
	return append(slices.DeleteFunc(slices.Clone(obj.GetOwnerReferences()), isSame), controller)
}

// isOnlyPatched lists the kinds whose spec an update would respell, or that the operator has no right to update.
func isOnlyPatched(obj client.Object) bool {
	switch obj.(type) {
	case *rayv1.RayCluster, *rayv1.RayJob, *batchv1.Job, *foreign.WorkloadPodGroup:
		return true
	default:
		return false
	}
}

// adoptionRetry is how long after a refused adoption the owner is reconciled again.
const adoptionRetry = time.Minute

// collectionRetry is how often an owner looks whether the garbage collector has removed its predecessor's child. Some
// kinds are not watched, and the delay after failed reconciles can grow to a minute in that time.
const collectionRetry = 5 * time.Second

// isOfPredecessor reports whether an object that is not the wanted one's has a controller of the same kind and name.
func isOfPredecessor(existing, wanted client.Object) bool {
	has, wants := metav1.GetControllerOfNoCopy(existing), metav1.GetControllerOfNoCopy(wanted)
	return has != nil && wants != nil && has.Kind == wants.Kind && has.Name == wants.Name
}

// Claim makes sure that an existing object is the wanted one's, and adopts it if it has no owner. It fails if the name
// belongs to something else.
func Claim[T any, P Object[T]](ctx context.Context, c *reconciler.Context, existing, wanted P) error {
	if !Belongs(existing, wanted) {
		if isOfPredecessor(existing, wanted) {
			c.RequeueAfter(collectionRetry)
		}
		return NameTaken(existing)
	}
	controller := metav1.GetControllerOfNoCopy(wanted)
	if controller == nil || !IsOwnerless(existing) {
		return nil
	}
	err := Adopt[T](ctx, c, existing, *controller)
	if apierrors.IsForbidden(err) {
		// KubeRay's chart lets an operator update fewer kinds. The object works without an owner, and a warning is out.
		// A webhook's refusal may pass, and no event says when.
		c.RequeueAfter(adoptionRetry)
		return nil
	}
	return err
}

// Belongs reports whether an existing object has the wanted one's controller, or has none and was made for it.
func Belongs(existing, wanted client.Object) bool {
	has, wants := metav1.GetControllerOfNoCopy(existing), metav1.GetControllerOfNoCopy(wanted)
	if has != nil {
		return wants != nil && has.UID == wants.UID
	}
	return hasLabelsOf(existing, wanted) || isRestoredWithoutLabels(existing)
}

// identifyingLabels say what an object was made for. The others follow the spec, which may have changed since.
var identifyingLabels = []string{
	rayv1.ClusterLabel, rayv1.NodeTypeLabel, rayv1.IdentifierLabel, rayv1.OriginKindLabel, rayv1.OriginNameLabel,
	rayv1.CronJobLabel, rayv1.HeadlessServiceLabel,
}

func hasLabelsOf(existing, wanted client.Object) bool {
	isIdentified := false
	for _, key := range identifyingLabels {
		value, isWanted := wanted.GetLabels()[key]
		if isWanted && existing.GetLabels()[key] != value {
			return false
		}
		isIdentified = isIdentified || isWanted
	}
	// A user may bring a Service of their own with all of those, which lacks the marks of its maker.
	creator := wanted.GetLabels()[rayv1.CreatedByLabel]
	isOperators := creator == "" || existing.GetLabels()[rayv1.CreatedByLabel] == creator || Stamped(existing)
	return isIdentified && isOperators
}

// isRestoredWithoutLabels covers the kinds that KubeRay and earlier releases made without any label.
func isRestoredWithoutLabels(existing client.Object) bool {
	switch existing.(type) {
	case *gatewayv1.Gateway, *gatewayv1.HTTPRoute, *foreign.VolcanoPodGroup, *foreign.CoschedulingPodGroup:
		labels := existing.GetLabels()
		return labels[rayv1.VeleroRestoreLabel] != "" && labels[rayv1.OriginNameLabel] == ""
	default:
		return false
	}
}
