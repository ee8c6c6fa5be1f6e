package raycluster

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// This file stores the record of a takeover. What the record means for pods is in takeover/adoptedpods.go.

// recordTakeover puts back a record that the cluster has lost, or stores a new one for pods that none covers.
func recordTakeover(ctx context.Context, p *reconciliation, s *situation) error {
	if !s.takeover.NeedsRecord(s.own, s.isSuspended()) {
		return nil
	}
	wasStored := s.takeover.Record.Exists()
	found := s.takeover
	if !wasStored {
		var err error
		if found.Record, err = recordOnHeadService(ctx, p); err != nil {
			return err
		}
	}
	next, isNew := found.NextRecord(s.own, s.isSuspended())
	switch {
	case isNew && next.Unobserved:
		var whole corev1.PodList
		if err := p.API.Live.List(ctx, &whole, p.Scope(rayv1.ClusterLabel, s.cluster.Name)); err != nil {
			return fmt.Errorf("listing the pods to adopt: %w", err)
		}
		found.Record = next.Compared(p.Config, s.cluster, whole.Items)
	case isNew:
		found.Record = next
	case wasStored || !found.Record.Exists():
		return nil
	}
	if err := p.Annotate(ctx, takeover.ClusterAnnotation, found.Record.String()); err != nil {
		return err
	}
	s.takeover = found
	return nil
}

func recordOnHeadService(ctx context.Context, p *reconciliation) (takeover.ClusterRecord, error) {
	name := p.Object.Status.Head.ServiceName
	if name == "" {
		return takeover.ClusterRecord{}, nil
	}
	service, err := child.Find[corev1.Service](ctx, &p.Context, name)
	showsRecord := service != nil && takeover.ClusterRecordOn(service).Exists()
	if err == nil && !showsRecord {
		// The cache may not show yet what an earlier reconcile has copied there.
		service, err = child.FindLive[corev1.Service](ctx, &p.Context, name)
	}
	if service == nil || !metav1.IsControlledBy(service, p.Object) {
		return takeover.ClusterRecord{}, err
	}
	return takeover.ClusterRecordOn(service), nil
}

// holdTakeover ends a reconcile without a status. KubeRay's status is the only evidence of what has yet to be
// recorded, so the failure is told in an event. See scenarios/takeover/refused-record-keeps-the-evidence.yaml.
func holdTakeover(p *reconciliation, err error) error {
	if !errors.Is(err, reconciler.ErrStale) {
		p.Warnf(kube.ActionReconcile, "FailedToTakeOver", "The takeover from KubeRay will be tried again: %v", err)
	}
	return err
}
