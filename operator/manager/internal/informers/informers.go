// Package informers keeps the operator's caches.
//
// It uses client-go's informers directly because controller-runtime's cache has no say in decoding,
// and there one object that cannot be decoded stops the informer of its whole kind.
package informers

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Options say how to reach the API server, and what to cache.
type Options struct {
	Config *rest.Config
	HTTP   *http.Client
	Scheme *runtime.Scheme
	Mapper meta.RESTMapper
	// Namespaces is empty for all.
	Namespaces []string
	// ClusterResync is how often every RayCluster is announced again, or 0 for never.
	ClusterResync time.Duration
}

// Set is the informers of all cached kinds. It is a kube.Reader, and a manager.Runnable.
type Set struct {
	// kinds is keyed by the Go types of both an object and its list.
	kinds map[reflect.Type]*kind
	all   []*kind
}

type kind struct {
	resource schema.GroupResource
	// informers is keyed by namespace, and has the one key "" if all are watched.
	informers map[string]cache.SharedIndexInformer
}

// New returns informers that have not started. It fails if the cluster does not serve a kind.
func New(options Options, caches []operator.Cache) (*Set, error) {
	set := &Set{kinds: map[reflect.Type]*kind{}}
	for _, wanted := range caches {
		gvk, err := apiutil.GVKForObject(wanted.Kind, options.Scheme)
		if err != nil {
			return nil, err
		}
		list, err := options.Scheme.New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
		if err != nil {
			return nil, err
		}
		k, err := newKind(options, gvk, wanted)
		if meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("the cluster does not serve %s %s: install the CRDs", gvk.GroupVersion(), gvk.Kind)
		} else if err != nil {
			return nil, fmt.Errorf("preparing to watch %s: %w", gvk.Kind, err)
		}
		set.kinds[reflect.TypeOf(wanted.Kind)], set.kinds[reflect.TypeOf(list)] = k, k
		set.all = append(set.all, k)
	}
	return set, nil
}

func newKind(options Options, gvk schema.GroupVersionKind, wanted operator.Cache) (*kind, error) {
	mapping, err := options.Mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return nil, err
	}
	api, err := restClient(options, gvk)
	if err != nil {
		return nil, err
	}
	shared := cache.SharedIndexInformerOptions{Indexers: cache.Indexers{}}
	for _, label := range wanted.Indexes {
		shared.Indexers[label] = indexBy(label)
	}
	if _, isCluster := wanted.Kind.(*rayv1.RayCluster); isCluster {
		shared.ResyncPeriod = options.ClusterResync
	}
	namespaces := options.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	k := &kind{resource: mapping.Resource.GroupResource(), informers: map[string]cache.SharedIndexInformer{}}
	for _, namespace := range namespaces {
		source := cache.NewFilteredListWatchFromClient(api, k.resource.Resource, namespace, func(list *metav1.ListOptions) {
			list.LabelSelector = wanted.Selector.String()
		})
		k.informers[namespace] = cache.NewSharedIndexInformerWithOptions(source, wanted.Kind, shared)
		if err := k.informers[namespace].SetTransform(trimWith(wanted.Trim)); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func restClient(options Options, gvk schema.GroupVersionKind) (rest.Interface, error) {
	codecs := serializer.NewCodecFactory(options.Scheme)
	if gvk.Group != rayv1.GroupVersion.Group {
		return apiutil.RESTClientForGVK(gvk, false, false, options.Config, codecs, options.HTTP)
	}
	format, _ := runtime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), runtime.ContentTypeJSON)
	format.Serializer = tolerant{Serializer: format.Serializer, scheme: options.Scheme, kind: gvk}
	config := rest.CopyConfig(options.Config)
	config.APIPath, config.GroupVersion = "/apis", new(gvk.GroupVersion())
	config.ContentType, config.NegotiatedSerializer = runtime.ContentTypeJSON, runtime.NewSimpleNegotiatedSerializer(format)
	return rest.RESTClientForConfigAndClient(config, options.HTTP)
}

func indexKey(namespace, value string) string { return namespace + "/" + value }

func indexBy(label string) cache.IndexFunc {
	return func(item any) ([]string, error) {
		obj := item.(client.Object)
		if value, has := obj.GetLabels()[label]; has {
			return []string{indexKey(obj.GetNamespace(), value)}, nil
		}
		return nil, nil
	}
}

func trimWith(trim func(client.Object)) cache.TransformFunc {
	return func(item any) (any, error) {
		if obj, ok := item.(client.Object); ok {
			obj.SetManagedFields(nil)
			if trim != nil {
				trim(obj)
			}
		}
		return item, nil
	}
}

// Start runs the informers until ctx ends.
func (s *Set) Start(ctx context.Context) error {
	var running sync.WaitGroup
	for _, k := range s.all {
		for _, informer := range k.informers {
			running.Go(func() { informer.RunWithContext(ctx) })
		}
	}
	running.Wait()
	return nil
}

// NeedLeaderElection is false, so that a standby can take over without listing everything first.
func (*Set) NeedLeaderElection() bool { return false }

// Synced returns an error that names the kinds that have not been listed yet.
func (s *Set) Synced() error {
	var waiting []string
	for _, k := range s.all {
		for _, informer := range k.informers {
			if !informer.HasSynced() && !slices.Contains(waiting, k.resource.String()) {
				waiting = append(waiting, k.resource.String())
			}
		}
	}
	if len(waiting) > 0 {
		return fmt.Errorf("could not list %s yet", strings.Join(waiting, ", "))
	}
	return nil
}

// Of returns the informers of a kind, one for each watched namespace, or none if it is not cached.
func (s *Set) Of(example client.Object) []cache.SharedIndexInformer {
	if k := s.kinds[reflect.TypeOf(example)]; k != nil {
		return slices.Collect(maps.Values(k.informers))
	}
	return nil
}

// All yields the cached objects of a kind, stand-ins included. The caller must not change them.
func (s *Set) All(example client.Object) iter.Seq[client.Object] {
	return func(yield func(client.Object) bool) {
		for _, informer := range s.Of(example) {
			for _, item := range informer.GetStore().List() {
				if !yield(item.(client.Object)) {
					return
				}
			}
		}
	}
}
