package raycluster

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
)

// ensureHeadService makes the head Service, unless the user has brought one. When only an update fails, the Service is
// returned beside the error.
func ensureHeadService(ctx context.Context, c *reconciler.Context, s *situation) (*corev1.Service, error) {
	wanted := s.intent.children.headService
	existing, err := child.Peek[corev1.Service](ctx, c, wanted.Name)
	if err != nil {
		return nil, err
	}
	if !isUsersHeadService(existing, wanted) {
		ensure := child.EnsureService
		if s.cluster.Status.Head.ServiceName == "" {
			ensure = child.EnsureFirstService
		}
		service, err := ensure(ctx, c, wanted, s.head())
		if obstacle.FromError(err).Reason != rayv1.ReasonNameTaken {
			return service, err
		}
		// The cache does not show the user's Service before it has been labelled, but that attempt has read it.
		if existing, _ = child.Find[corev1.Service](ctx, c, wanted.Name); !isUsersHeadService(existing, wanted) {
			return nil, err
		}
	}
	if existing.Labels[rayv1.ManagedLabel] != "" {
		return existing, nil
	}
	// The label lets the operator watch the Service. All else in it stays the user's.
	labelled := existing.DeepCopy()
	labelled.Labels[rayv1.ManagedLabel] = "true"
	return existing, child.Update(ctx, c, "", labelled)
}

// copyRecords keeps a copy of the cluster's records where `kubectl replace` of the cluster does not reach them.
func copyRecords(ctx context.Context, p *reconciliation, s *situation, headService *corev1.Service) error {
	records := map[string]string{}
	if s.takeover.Record.Exists() && s.takeover.NeedsRecord(s.own, s.isSuspended()) {
		records[takeover.ClusterAnnotation] = s.takeover.Record.String()
	}
	if inherited, isRecorded := p.Object.Annotations[render.InheritedNamespaceAnnotation]; isRecorded {
		records[render.InheritedNamespaceAnnotation] = inherited
	}
	if len(records) == 0 || headService == nil || !metav1.IsControlledBy(headService, p.Object) {
		return nil
	}
	edited := headService.DeepCopy()
	for key, record := range records {
		metav1.SetMetaDataAnnotation(&edited.ObjectMeta, key, record)
	}
	if maps.Equal(edited.Annotations, headService.Annotations) {
		return nil
	}
	return child.Update(ctx, &p.Context, "", edited)
}

// isUsersHeadService recognises a Service that no operator made, and that has the labels by which KubeRay finds a
// cluster's head Service.
func isUsersHeadService(existing, wanted *corev1.Service) bool {
	if existing == nil || metav1.GetControllerOfNoCopy(existing) != nil || child.Stamped(existing) {
		return false
	}
	for _, label := range []string{rayv1.ClusterLabel, rayv1.NodeTypeLabel, rayv1.IdentifierLabel} {
		if existing.Labels[label] != wanted.Labels[label] {
			return false
		}
	}
	return existing.Labels[rayv1.CreatedByLabel] != rayv1.CreatedBy
}
