package shard

import (
	"context"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
)

// search finds children of some kinds by the label that holds their owner's name.
type search struct {
	label string
	kinds []client.Object
}

// searches covers, for each kind of owner, every kind of child that is cached.
var searches = map[string][]search{
	rayv1.RayClusterKind: {
		{rayv1.ClusterLabel, []client.Object{
			&corev1.Pod{}, &corev1.Service{}, &corev1.Secret{}, &corev1.ServiceAccount{}, &corev1.PersistentVolumeClaim{},
			&rbacv1.Role{}, &rbacv1.RoleBinding{}, &networkingv1.Ingress{}, &networkingv1.NetworkPolicy{}, &batchv1.Job{},
		}},
		{rayv1.HeadlessServiceLabel, []client.Object{&corev1.Service{}}},
		{rayv1.OriginNameLabel, []client.Object{&corev1.Service{}}},
	},
	rayv1.RayJobKind: {
		{rayv1.OriginNameLabel, []client.Object{&rayv1.RayCluster{}, &batchv1.Job{}, &corev1.Service{}, &corev1.Secret{}}},
	},
	rayv1.RayServiceKind: {{rayv1.OriginNameLabel, []client.Object{&rayv1.RayCluster{}, &corev1.Service{}}}},
	rayv1.RayCronJobKind: {{rayv1.CronJobLabel, []client.Object{&rayv1.RayJob{}}}},
}

// child is the metadata that the API server has of a child.
type child struct {
	*metav1.PartialObjectMetadata
	kind client.Object
}

// childrenOf asks the API server for the children that an operator without shards would have in its caches.
func (s *Shard) childrenOf(ctx context.Context, owner client.Object) ([]child, error) {
	var children []child
	for _, search := range searches[kindOf(owner)] {
		named, err := labels.NewRequirement(search.label, selection.Equals, []string{owner.GetName()})
		if isTooLongForALabel := err != nil; isTooLongForALabel {
			continue
		}
		for _, kind := range search.kinds {
			cache, isCached := s.cacheOf(kind)
			if !isCached {
				continue
			}
			found, err := s.list(ctx, kind, owner.GetNamespace(), cache.Selector.Add(*named))
			if err != nil {
				return nil, err
			}
			for i := range found {
				if belongs(&found[i], search.label, owner) {
					children = append(children, child{&found[i], kind})
				}
			}
		}
	}
	return children, nil
}

// belongs judges an object whose label has the owner's name. It goes by names and not by UIDs, because a reconciler
// also has to see what a predecessor has left, and what a restore has brought back without an owner.
func belongs(obj metav1.Object, label string, owner client.Object) bool {
	if controller := rayController(obj); controller != nil {
		return controller.Kind == kindOf(owner) && controller.Name == owner.GetName()
	}
	return label != rayv1.OriginNameLabel || obj.GetLabels()[rayv1.OriginKindLabel] == kindOf(owner)
}

// rayController returns nil unless one of Ray's kinds controls the object.
func rayController(obj metav1.Object) *metav1.OwnerReference {
	controller := metav1.GetControllerOfNoCopy(obj)
	if controller == nil || searches[controller.Kind] == nil {
		return nil
	}
	return controller
}

// placementByOwner returns where an object has to be: with its owner, or else where it is.
func (s *Shard) placementByOwner(ctx context.Context, obj client.Object) (placement, error) {
	controller := rayController(obj)
	if controller == nil {
		return placementOf(obj), nil
	}
	owner, err := s.get(ctx, controller.Kind, client.ObjectKey{Namespace: obj.GetNamespace(), Name: controller.Name})
	if err != nil {
		return placementOf(obj), client.IgnoreNotFound(err)
	}
	return placementOf(owner), nil
}

func notAt(wanted placement, children []child) []child {
	return slices.DeleteFunc(slices.Clone(children), func(c child) bool { return placementOf(c) == wanted })
}

// fetchedAtOnce bounds the work of one reconcile.
const fetchedAtOnce = 200

// fetch gives children the label of their owner, unless that has changed since it was cached.
func (s *Shard) fetch(ctx context.Context, owner client.Object, strays []child) error {
	live, err := s.get(ctx, kindOf(owner), client.ObjectKeyFromObject(owner))
	if err != nil || live.ResourceVersion != owner.GetResourceVersion() {
		return err
	}
	for _, stray := range strays[:min(len(strays), fetchedAtOnce)] {
		err := s.relabel(ctx, stray.kind, stray, placementOf(owner))
		if hasChanged := apierrors.IsConflict(err) || apierrors.IsNotFound(err); err != nil && !hasChanged {
			return fmt.Errorf("labelling %s %s: %w", kindOf(stray.kind), stray.Name, err)
		}
	}
	return nil
}

// haveArrived reports whether the caches show the children, and theirs in turn.
func (s *Shard) haveArrived(children []child) bool {
	return !slices.ContainsFunc(children, func(c child) bool {
		cached := s.Caches.Stored(c.kind, client.ObjectKeyFromObject(c))
		return cached == nil || apiwrite.Older(cached, c) || isRays(cached) && !s.isSettled(cached)
	})
}
