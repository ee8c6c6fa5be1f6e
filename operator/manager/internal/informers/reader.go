package informers

import (
	"context"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/kube"
)

// Get implements kube.Reader. An object that cannot be decoded is an error: it must not look deleted.
func (s *Set) Get(ctx context.Context, key client.ObjectKey, into client.Object) error {
	reader, err := s.readerOf(key.Namespace)
	if err != nil {
		return err
	}
	if err := reader.Get(ctx, key, into); err != nil {
		return err
	}
	fault := unpack(into)
	if fault == nil {
		return refuseStandIn(into)
	}
	if handle := s.lateFaults.Load(); handle != nil {
		(*handle)(into, fault.Error())
	}
	return fmt.Errorf("RayJob %s cannot be decoded: %w", key.Name, fault)
}

// FaultHandler is told why a job cannot be decoded. It may rely only on the job's metadata.
type FaultHandler func(job client.Object, fault string)

// OnLateFault has a handler called whenever Get finds that a job cannot be decoded. A finished job that was listed has
// no stand-in to say so, because its spec is first decoded when it is read.
func (s *Set) OnLateFault(handle FaultHandler) { s.lateFaults.Store(&handle) }

// List implements kube.Reader.
func (s *Set) List(ctx context.Context, into client.ObjectList, scope kube.Scope) error {
	reader, err := s.readerOf(scope.Namespace)
	if err != nil {
		return err
	}
	byIndex := client.MatchingFields{scope.Label: scope.Value}
	err = reader.List(ctx, into, client.InNamespace(scope.Namespace), byIndex, client.UnsafeDisableDeepCopy)
	if err != nil {
		return err
	}
	return meta.EachListItem(into, func(item runtime.Object) error { return refuseStandIn(item.(client.Object)) })
}

func (s *Set) readerOf(namespace string) (client.Reader, error) {
	for _, key := range [...]string{metav1.NamespaceAll, namespace} {
		if found, watched := s.caches[key]; watched {
			return found, nil
		}
	}
	return nil, fmt.Errorf("the namespace %s is not watched", namespace)
}

func refuseStandIn(obj client.Object) error {
	if fault := DecodingFault(obj); fault != "" {
		return fmt.Errorf("%s %s cannot be decoded: %s", reflect.TypeOf(obj).Elem().Name(), obj.GetName(), fault)
	}
	return nil
}
