package informers

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/kube"
)

// Get implements kube.Reader. An object that cannot be decoded is an error: it must not look deleted.
func (s *Set) Get(_ context.Context, key client.ObjectKey, into client.Object) error {
	k, index, err := s.index(into, key.Namespace)
	if err != nil {
		return err
	}
	item, exists, err := index.GetByKey(key.String())
	if err != nil {
		return err
	}
	if !exists {
		return apierrors.NewNotFound(k.resource, key.Name)
	}
	obj, err := k.usable(item)
	if err != nil {
		return err
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(obj.DeepCopyObject()).Elem())
	return nil
}

// List implements kube.Reader.
func (s *Set) List(_ context.Context, into client.ObjectList, scope kube.Scope) error {
	k, index, err := s.index(into, scope.Namespace)
	if err != nil {
		return err
	}
	items, err := index.ByIndex(scope.Label, indexKey(scope.Namespace, scope.Value))
	if err != nil {
		return err
	}
	objects := make([]runtime.Object, len(items))
	for i, item := range items {
		if objects[i], err = k.usable(item); err != nil {
			return err
		}
	}
	return meta.SetList(into, objects)
}

func (s *Set) index(example runtime.Object, namespace string) (*kind, cache.Indexer, error) {
	k := s.kinds[reflect.TypeOf(example)]
	if k == nil {
		return nil, nil, fmt.Errorf("%T is not cached", example)
	}
	for _, key := range [...]string{metav1.NamespaceAll, namespace} {
		if informer := k.informers[key]; informer != nil {
			return k, informer.GetIndexer(), nil
		}
	}
	return nil, nil, fmt.Errorf("the namespace %s is not watched", namespace)
}

func (k *kind) usable(item any) (client.Object, error) {
	obj := item.(client.Object)
	if fault := DecodingFault(obj); fault != "" {
		return nil, fmt.Errorf("%s %s cannot be decoded: %s", k.resource, obj.GetName(), fault)
	}
	return obj, nil
}
