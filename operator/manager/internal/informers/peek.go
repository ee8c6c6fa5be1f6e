package informers

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Peek implements kube.Peeker.
func (s *Set) Peek(ctx context.Context, key client.ObjectKey, into client.Object) error {
	if _, mayBePacked := into.(*rayv1.RayJob); mayBePacked {
		return s.Get(ctx, key, into)
	}
	reader, err := s.readerOf(key.Namespace)
	if err != nil {
		return err
	}
	if err := reader.Get(ctx, key, into, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	return refuseStandIn(into)
}
