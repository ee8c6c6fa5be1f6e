// Package informers sets up the operator's caches.
//
// They are controller-runtime's, with one part replaced. There an object that cannot be decoded stops the informer of
// its whole kind, so Ray's kinds are listed and watched through a decoder that tolerates such an object.
package informers

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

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

// Set is the caches of all watched namespaces. It is a kube.Reader.
type Set struct {
	// caches has the one key "" if all namespaces are watched. The library could join several namespaces by itself,
	// but it would not tell NewInformer which of them an informer is for.
	caches    map[string]cache.Cache
	informers map[reflect.Type][]toolscache.SharedIndexInformer
	// lateFaults is nil until OnLateFault is called.
	lateFaults atomic.Pointer[FaultHandler]
}

// New returns caches that have not started. It fails if the cluster does not serve a kind.
func New(ctx context.Context, options Options, kinds []operator.Cache) (*Set, error) {
	set := &Set{caches: map[string]cache.Cache{}, informers: map[reflect.Type][]toolscache.SharedIndexInformer{}}
	namespaces := options.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		if err := set.addNamespace(ctx, options, namespace, kinds); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (s *Set) addNamespace(ctx context.Context, options Options, namespace string, kinds []operator.Cache) error {
	sources, err := tolerantSources(options, namespace, kinds)
	if err != nil {
		return err
	}
	wanted := cache.Options{
		HTTPClient: options.HTTP, Scheme: options.Scheme, Mapper: options.Mapper, ReaderFailOnMissingInformer: true,
		ByObject: map[client.Object]cache.ByObject{}, NewInformer: s.informerMaker(sources, options.ClusterResync),
	}
	if namespace != metav1.NamespaceAll {
		wanted.DefaultNamespaces = map[string]cache.Config{namespace: {}}
		wanted.Mapper = &rememberingMapper{RESTMapper: options.Mapper}
	}
	for _, kind := range kinds {
		wanted.ByObject[kind.Kind] = cache.ByObject{Label: kind.Selector, Transform: trimWith(kind.Trim)}
	}
	if s.caches[namespace], err = cache.New(options.Config, wanted); err != nil {
		return fmt.Errorf("preparing the caches: %w", err)
	}
	for _, kind := range kinds {
		if err := addInformer(ctx, s.caches[namespace], kind); err != nil {
			return fmt.Errorf("preparing to watch %T: %w", kind.Kind, err)
		}
	}
	return nil
}

// tolerantSources returns, for each of Ray's kinds, what takes the place of the library's own list and watch.
func tolerantSources(
	options Options, namespace string, kinds []operator.Cache,
) (map[reflect.Type]toolscache.ListerWatcher, error) {
	sources := map[reflect.Type]toolscache.ListerWatcher{}
	for _, kind := range kinds {
		gvk, err := apiutil.GVKForObject(kind.Kind, options.Scheme)
		if err != nil {
			return nil, err
		}
		if gvk.Group != rayv1.GroupVersion.Group {
			continue
		}
		mapping, err := options.Mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
		if meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("the cluster does not serve %s %s: install the CRDs", gvk.GroupVersion(), gvk.Kind)
		} else if err != nil {
			return nil, fmt.Errorf("looking up %s: %w", gvk.Kind, err)
		}
		source, err := tolerantSource(options, mapping, namespace, kind.Selector)
		if err != nil {
			return nil, err
		}
		sources[reflect.TypeOf(kind.Kind)] = inPages(source, trimWith(kind.Trim))
	}
	return sources, nil
}

type informerMaker = func(
	toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers,
) toolscache.SharedIndexInformer

func (s *Set) informerMaker(
	tolerant map[reflect.Type]toolscache.ListerWatcher, clusterResync time.Duration,
) informerMaker {
	return func(
		source toolscache.ListerWatcher, example runtime.Object, _ time.Duration, indexers toolscache.Indexers,
	) toolscache.SharedIndexInformer {
		kind := reflect.TypeOf(example)
		if replacement, isRays := tolerant[kind]; isRays {
			source = replacement
		}
		var resync time.Duration
		if _, isCluster := example.(*rayv1.RayCluster); isCluster {
			resync = clusterResync
		}
		if _, isJob := example.(*rayv1.RayJob); isJob {
			source = neverStreamed{patient(source, reconnectPeriod)}
		} else {
			source = patient(source, reconnectPeriod)
		}
		informer := toolscache.NewSharedIndexInformer(source, example, resync, indexers)
		s.informers[kind] = append(s.informers[kind], informer)
		return informer
	}
}

func addInformer(ctx context.Context, to cache.Cache, kind operator.Cache) error {
	if _, err := to.GetInformer(ctx, kind.Kind); err != nil {
		return err
	}
	for _, label := range kind.Indexes {
		err := to.IndexField(ctx, kind.Kind, label, func(obj client.Object) []string {
			if value, has := obj.GetLabels()[label]; has {
				return []string{value}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func trimWith(trim func(client.Object)) toolscache.TransformFunc {
	return func(item any) (any, error) {
		obj, ok := item.(client.Object)
		if !ok {
			return item, nil
		}
		obj.SetManagedFields(nil)
		if trim != nil {
			trim(obj)
		}
		return obj, pack(obj)
	}
}

// Runnables returns what a manager has to run. It fills them before it seeks the Lease or starts a controller, so an
// operator that lacks a right never leads, and a standby can take over without listing everything first.
func (s *Set) Runnables() []manager.Runnable {
	var all []manager.Runnable
	for _, ofNamespace := range s.caches {
		all = append(all, runnableCache{ofNamespace})
	}
	return all
}

// runnableCache has the method by which a manager recognizes a cache.
type runnableCache struct{ cache.Cache }

func (r runnableCache) GetCache() cache.Cache { return r.Cache }

// Synced returns an error that names the kinds that have not been listed yet.
func (s *Set) Synced() error {
	var waiting []string
	for kind, informers := range s.informers {
		if slices.ContainsFunc(informers, func(i toolscache.SharedIndexInformer) bool { return !i.HasSynced() }) {
			waiting = append(waiting, kind.Elem().Name())
		}
	}
	if len(waiting) > 0 {
		slices.Sort(waiting)
		return fmt.Errorf("could not list these kinds yet: %s", strings.Join(waiting, ", "))
	}
	return nil
}

// Of returns the informers of a kind, one for each watched namespace, or none if it is not cached.
func (s *Set) Of(example client.Object) []toolscache.SharedIndexInformer {
	return s.informers[reflect.TypeOf(example)]
}

// Stored returns a cached object as All would yield it, or nil.
func (s *Set) Stored(example client.Object, key client.ObjectKey) client.Object {
	for _, informer := range s.Of(example) {
		if item, exists, _ := informer.GetStore().GetByKey(key.String()); exists {
			return item.(client.Object)
		}
	}
	return nil
}

// All yields the cached objects of a kind, stand-ins included, and finished jobs as pack leaves them. The caller must
// not change them.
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
