package shard

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
)

// A move reads and writes only metadata. That is small, and can be decoded whatever a tenant has put into a spec.

// get reads one of Ray's kinds.
func (s *Shard) get(ctx context.Context, kind string, key client.ObjectKey) (*metav1.PartialObjectMetadata, error) {
	obj := &metav1.PartialObjectMetadata{}
	obj.SetGroupVersionKind(rayv1.GroupVersion.WithKind(kind))
	return obj, s.API.Get(ctx, key, obj)
}

func (s *Shard) list(
	ctx context.Context, kind client.Object, namespace string, selector labels.Selector,
) ([]metav1.PartialObjectMetadata, error) {
	gvk, err := s.API.GroupVersionKindFor(kind)
	if err != nil {
		return nil, err
	}
	var found metav1.PartialObjectMetadataList
	found.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	err = s.API.List(ctx, &found, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector})
	if err != nil {
		return nil, fmt.Errorf("listing the kind %s: %w", gvk.Kind, err)
	}
	return found.Items, nil
}

func (s *Shard) relabel(ctx context.Context, kind, obj client.Object, to placement) error {
	edit := apiwrite.Metadata{ResourceVersion: obj.GetResourceVersion(), Labels: to.asPatch()}
	return s.patch(ctx, kind, client.ObjectKeyFromObject(obj), edit.Patch())
}

func (s *Shard) mark(ctx context.Context, obj client.Object, value mark) error {
	edit := apiwrite.Metadata{
		ResourceVersion: obj.GetResourceVersion(), Annotations: map[string]*string{childrenAnnotation: new(string(value))},
	}
	return s.patch(ctx, obj, client.ObjectKeyFromObject(obj), edit.Patch())
}

func (g *gate) markAnyVersion(ctx context.Context, key client.ObjectKey, value mark) error {
	return g.patch(ctx, g.kind, key, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, childrenAnnotation, value))
}

func (s *Shard) patch(ctx context.Context, kind client.Object, key client.ObjectKey, mergePatch []byte) error {
	gvk, err := s.API.GroupVersionKindFor(kind)
	if err != nil {
		return err
	}
	target := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	target.SetGroupVersionKind(gvk)
	return s.API.Patch(ctx, target, client.RawPatch(types.MergePatchType, mergePatch))
}
