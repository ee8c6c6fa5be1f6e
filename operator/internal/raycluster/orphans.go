package raycluster

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/pods"
)

func isOwnerless(pod *corev1.Pod) bool { return metav1.GetControllerOfNoCopy(pod) == nil }

// adoptOrphanedChildren owns what a predecessor of the same name has left, even if the spec is invalid or no longer
// asks for it. A child that the spec does ask for is also adopted where it is kept.
func adoptOrphanedChildren(ctx context.Context, p *reconciliation) error {
	cluster := p.Object
	// A restore may still be under way.
	if p.Memory.hasNoOrphans && cluster.Labels[rayv1.VeleroRestoreLabel] == "" {
		return nil
	}
	p.Memory.hasNoOrphans = true
	credentials := render.CredentialsName(cluster)
	return errors.Join(
		adoptChild[corev1.Service](ctx, p,
			render.HeadServiceName(cluster), cluster.Name+"-headless", cluster.Name+"-serve-svc"),
		adoptChild[corev1.Secret](ctx, p, credentials, render.EnvDefaultsName(cluster), render.ServeConfigName(cluster)),
		adoptChild[corev1.ServiceAccount](ctx, p, credentials),
		adoptChild[rbacv1.Role](ctx, p, credentials),
		adoptChild[rbacv1.RoleBinding](ctx, p, credentials),
		adoptChild[networkingv1.Ingress](ctx, p, render.IngressName(cluster)))
}

func adoptChild[T any, P child.Object[T]](ctx context.Context, p *reconciliation, names ...string) (errs error) {
	for _, name := range names {
		obj, err := child.Find[T, P](ctx, &p.Context, name)
		isToBeOwned := obj != nil && wasMadeFor(obj, p.Object) && !metav1.IsControlledBy(obj, p.Object)
		if isToBeOwned && child.IsOwnerless(obj) {
			err = child.Adopt[T](ctx, &p.Context, obj, child.Controller(rayv1.RayClusterKind, p.Object))
		}
		// The cache may still show the predecessor as the owner.
		if isToBeOwned || err != nil {
			p.Memory.hasNoOrphans = false
		}
		if !apierrors.IsForbidden(err) {
			errs = errors.Join(errs, err)
		}
	}
	return errs
}

// wasMadeFor reports whether this operator made an object for a cluster of that name.
func wasMadeFor(obj client.Object, cluster *rayv1.RayCluster) bool {
	labels := obj.GetLabels()
	name := cmp.Or(labels[rayv1.ClusterLabel], labels[rayv1.HeadlessServiceLabel], labels[rayv1.OriginNameLabel])
	_, isService := obj.(*corev1.Service)
	isUsers := isService && !child.Stamped(obj)
	return name == cluster.Name && !isUsers
}

// adoptOrphanedPods makes the cluster the owner of the pods that it uses, so that they go with it. It reports whether a
// later reconcile has more to adopt.
func adoptOrphanedPods(ctx context.Context, p *reconciliation, s *situation) (hasMore bool, err error) {
	var orphans []*corev1.Pod
	for _, pod := range s.own {
		if child.IsOwnerless(pod) {
			orphans = append(orphans, pod)
		}
	}
	if len(orphans) == 0 {
		return false, nil
	}
	// The pods may have been orphaned since the cluster was last confirmed. Owning them again would get them deleted.
	if err := p.ConfirmAgain(ctx); err != nil {
		return true, err
	}
	controller := child.Controller(rayv1.RayClusterKind, p.Object)
	var adopted []*corev1.Pod
	var errs []error
	for _, pod := range orphans[:min(len(orphans), smallestBatch)] {
		// A conflict means that the pod has changed, and its event brings the next reconcile.
		if err := p.Pods.Patch(ctx, pod, pods.Change{Owners: child.WithController(pod, controller)}); err == nil {
			adopted = append(adopted, pod)
		} else if !apierrors.IsConflict(err) {
			errs = append(errs, err)
		}
	}
	if len(adopted) > 0 {
		p.Eventf(kube.ActionUpdate, "Adopted", "Adopted %s, which had no owner", listPods(adopted))
	}
	return len(adopted) < len(orphans) && !slices.ContainsFunc(errs, apierrors.IsForbidden), errors.Join(errs...)
}

// hasUnseenOrphans asks the API server, since the cache may still show the pods that the restored ones have replaced.
func hasUnseenOrphans(ctx context.Context, p *reconciliation, s *situation) (bool, error) {
	var list corev1.PodList
	if err := p.API.Live.List(ctx, &list, p.Scope(rayv1.ClusterLabel, p.Object.Name)); err != nil {
		return true, err
	}
	return slices.ContainsFunc(list.Items, func(pod corev1.Pod) bool {
		isSeen := slices.ContainsFunc(s.view.Pods, func(seen *corev1.Pod) bool { return seen.UID == pod.UID })
		return isOwnerless(&pod) && pod.Labels[rayv1.NodeTypeLabel] != "" && !isSeen
	}), nil
}
