package child

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
)

// ServiceNoun is what events call a Service.
const ServiceNoun Noun = "Service"

// EnsureService creates a stamped Service or applies what has changed in it. If the Service selects a
// head, head is that pod or nil. When only an update fails, the Service is returned beside the error.
// The caller must not change it.
func EnsureService(
	ctx context.Context, c *reconciler.Context, wanted *corev1.Service, head *corev1.Pod,
) (*corev1.Service, error) {
	return ensureService(ctx, c, ServiceNoun, wanted, head)
}

// EnsureFirstService is EnsureService for a head Service that its owner has yet to have. Every cluster and every job
// gets one, so an event about its creation would cost a request and tell nothing.
func EnsureFirstService(
	ctx context.Context, c *reconciler.Context, wanted *corev1.Service, head *corev1.Pod,
) (*corev1.Service, error) {
	return ensureService(ctx, c, "", wanted, head)
}

func ensureService(
	ctx context.Context, c *reconciler.Context, noun Noun, wanted *corev1.Service, head *corev1.Pod,
) (*corev1.Service, error) {
	// Nearly every call finds nothing to do, and should not pay for a copy.
	if seen, err := Peek[corev1.Service](ctx, c, wanted.Name); err != nil {
		return nil, err
	} else if seen != nil && metav1.IsControlledBy(seen, c.Owner) && Belongs(seen, wanted) {
		return UpdateService(ctx, c, seen, wanted, head)
	}
	existing, err := Ensure(ctx, c, noun, wanted)
	if err != nil {
		return nil, err
	}
	return UpdateService(ctx, c, existing, wanted, head)
}

// UpdateService is EnsureService for a Service that the caller has already read. The update names that version, so it
// fails if the Service is no longer the one from which the caller decided.
func UpdateService(
	ctx context.Context, c *reconciler.Context, existing, wanted *corev1.Service, head *corev1.Pod,
) (*corev1.Service, error) {
	sameCluster := existing.Spec.Selector[rayv1.ClusterLabel] == wanted.Spec.Selector[rayv1.ClusterLabel]
	selector := wanted.Spec.Selector
	if head != nil {
		selector = matching(selector, head)
	} else if sameCluster && Current(existing, wanted) && selector[rayv1.NodeTypeLabel] == string(rayv1.HeadNode) {
		selector = existing.Spec.Selector
	}

	isUpToDate := Current(existing, wanted) && existing.Labels[rayv1.ManagedLabel] != ""
	if isUpToDate && maps.Equal(existing.Spec.Selector, selector) {
		return existing, nil
	}
	edited := existing.DeepCopy()
	switch {
	case !Stamped(existing) && sameCluster:
		applied := wanted.Annotations[appliedAnnotation]
		if takeover.MissesAnEdit(existing, wanted) {
			applied = takeover.HeldAt(c.Owner.GetGeneration())
		}
		edited.Labels = Merged(edited.Labels, map[string]string{rayv1.ManagedLabel: "true"})
		edited.Annotations = Merged(edited.Annotations, map[string]string{appliedAnnotation: applied})
	case Held(c, existing).Exists() && sameCluster:
		return existing, nil
	case !Current(existing, wanted) && needsAddress(wanted) && existing.Spec.ClusterIP == corev1.ClusterIPNone:
		// A headless Service cannot be given an address, so it is made again. Clients know only its name, which stays.
		if err := Delete(ctx, c, ServiceNoun, existing); err != nil {
			return existing, err
		}
		return Create(ctx, c, ServiceNoun, wanted)
	case !Current(existing, wanted):
		ApplyMetadata(edited, wanted)
		edited.Spec = keepingAddresses(wanted, existing)
	default:
		edited.Labels = Merged(edited.Labels, wanted.Labels)
	}
	edited.Spec.Selector = maps.Clone(selector)
	if err := Update(ctx, c, ServiceNoun, edited); err != nil {
		return existing, err
	}
	return edited, nil
}

// Held says that a Service, which may be nil, is as KubeRay left it and not as the spec asks.
func Held(c *reconciler.Context, service *corev1.Service) obstacle.Obstacle {
	if service == nil || service.Annotations[appliedAnnotation] != takeover.HeldAt(c.Owner.GetGeneration()) {
		return obstacle.Obstacle{}
	}
	return obstacle.Newf(rayv1.ReasonEditNotApplied,
		"KubeRay did not apply an edit to Service %s; the next edit to the spec does", service.Name)
}

// matching returns a selector that admits a pod made from an earlier template.
func matching(selector map[string]string, pod *corev1.Pod) map[string]string {
	matched := make(map[string]string, len(selector))
	for key := range selector {
		if value, has := pod.Labels[key]; has {
			matched[key] = value
		}
	}
	return matched
}

func needsAddress(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeNodePort || service.Spec.Type == corev1.ServiceTypeLoadBalancer
}

// keepingAddresses returns the wanted spec with what the API server allocated and will not let change.
func keepingAddresses(wanted, existing *corev1.Service) corev1.ServiceSpec {
	spec := *wanted.Spec.DeepCopy()
	spec.ClusterIP, spec.ClusterIPs = existing.Spec.ClusterIP, existing.Spec.ClusterIPs
	spec.IPFamilies, spec.IPFamilyPolicy = existing.Spec.IPFamilies, existing.Spec.IPFamilyPolicy
	if spec.Type == corev1.ServiceTypeLoadBalancer && spec.LoadBalancerClass == nil {
		spec.LoadBalancerClass = existing.Spec.LoadBalancerClass
	}
	if !needsAddress(wanted) {
		return spec
	}
	for i := range spec.Ports {
		for _, port := range existing.Spec.Ports {
			if port.Name == spec.Ports[i].Name && spec.Ports[i].NodePort == 0 {
				spec.Ports[i].NodePort = port.NodePort
			}
		}
	}
	return spec
}
