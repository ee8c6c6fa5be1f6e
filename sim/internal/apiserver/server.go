// Package apiserver models the Kubernetes API server, on top of client-go's ObjectTracker.
//
// Stored objects are immutable snapshots that everybody shares. A write takes ownership of the
// object that it is given, and whoever wants to change a snapshot copies it first. Client does that
// copying, as a real client would.
package apiserver

import (
	"fmt"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/objectset"
)

// Namespace is where scenarios take place, unless a step chooses another.
const Namespace = "default"

// Actor is who did something.
type Actor string

// Those who write to the API server.
const (
	Operator         Actor = "operator"
	User             Actor = "user"
	Autoscaler       Actor = "autoscaler"
	QueueManager     Actor = "queue"
	Kubelet          Actor = "kubelet"
	Scheduler        Actor = "scheduler"
	KubeRay          Actor = "kuberay"
	GarbageCollector Actor = "collector"
	// Controller is any other of the cluster's own controllers.
	Controller Actor = "kubernetes"
)

// Commit is one change of one object. Old is nil for a creation, and New for a removal.
type Commit struct {
	At       time.Duration
	Actor    Actor
	Kind     *kinds.Kind
	Old, New client.Object
}

// Object is the latest state that the object had.
func (c *Commit) Object() client.Object {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

// Deletes reports whether this is the commit that first asked for the object to go.
func (c *Commit) Deletes() bool {
	wasLive := c.Old != nil && c.Old.GetDeletionTimestamp() == nil
	isLive := c.New != nil && c.New.GetDeletionTimestamp() == nil
	return wasLive && !isLive
}

// Server is the API server, as far as one namespace goes.
type Server struct {
	Namespace string
	// KubeRayCRDs prunes what KubeRay's definitions of the ray.io kinds lack.
	KubeRayCRDs bool
	// NoGatewayAPI takes away the kinds of the Gateway API.
	NoGatewayAPI bool
	// NoIntegrations takes away the foreign kinds.
	NoIntegrations bool
	// Mesh puts a proxy first in each new pod.
	Mesh bool
	// PodQuota, unless negative, acts as a ResourceQuota on the number of pods.
	PodQuota int

	kernel *kernel.Kernel
	random kernel.Random
	// tracker is the store, and answers every request for one object. Its own List and Watch are not used: the first scans
	// and sorts a whole kind, and the second needs goroutines.
	tracker clienttesting.ObjectTracker
	// sets index the tracker's snapshots for lists, by kind.
	sets      []objectset.Set
	watchers  [][]func(*Commit)
	revision  int64
	addresses int
}

// snapshot spares the tracker its copies, which an immutable object does not need.
type snapshot struct{ client.Object }

func (s snapshot) DeepCopyObject() runtime.Object { return s }

// New returns an empty server.
func New(k *kernel.Kernel) *Server {
	return &Server{
		Namespace: Namespace,
		PodQuota:  -1,
		kernel:    k,
		random:    k.Random("apiserver"),
		tracker:   clienttesting.NewObjectTracker(nil, nil),
		sets:      make([]objectset.Set, len(kinds.All)),
		watchers:  make([][]func(*Commit), len(kinds.All)),
	}
}

// Watch calls notify within every later commit to one of the kinds. It must not write in turn, but
// schedule whatever it wants to do.
func (s *Server) Watch(notify func(*Commit), of ...*kinds.Kind) {
	for _, kind := range of {
		s.watchers[kind.Index] = append(s.watchers[kind.Index], notify)
	}
}

// Revision is the number of commits so far.
func (s *Server) Revision() int64 { return s.revision }

// Objects gives the models a view of one kind, which they must not change.
func (s *Server) Objects(kind *kinds.Kind) *objectset.Set { return &s.sets[kind.Index] }

// Find returns the snapshot of an object in the server's namespace, or nil.
func Find[T client.Object](s *Server, name string) T {
	var none T
	found, _ := s.Lookup(kinds.Of(none), types.NamespacedName{Namespace: s.Namespace, Name: name}).(T)
	return found
}

// Labelled returns the snapshots in the server's namespace that have one label value, sorted by name.
func Labelled[T client.Object](s *Server, label, value string) []T {
	var none T
	return typed[T](s.Objects(kinds.Of(none)).Labelled(s.Namespace, label, value))
}

// All returns every snapshot of a kind, sorted by name.
func All[T client.Object](s *Server) []T {
	var none T
	return typed[T](s.Objects(kinds.Of(none)).All())
}

func typed[T client.Object](objects []client.Object) []T {
	converted := make([]T, len(objects))
	for i, obj := range objects {
		converted[i] = obj.(T)
	}
	return converted
}

// Get returns a snapshot.
func (s *Server) Get(kind *kinds.Kind, key types.NamespacedName) (client.Object, error) {
	if err := s.serves(kind); err != nil {
		return nil, err
	}
	if key.Name == "" {
		return nil, apierrors.NewBadRequest("resource name may not be empty")
	}
	stored, err := s.tracker.Get(kind.Resource, key.Namespace, key.Name)
	if err != nil {
		return nil, err
	}
	return stored.(snapshot).Object, nil
}

// Lookup is Get for the models. It returns nil if there is no such object, and so spares the making of an error.
func (s *Server) Lookup(kind *kinds.Kind, key types.NamespacedName) client.Object {
	return s.Objects(kind).Get(key)
}

func (s *Server) serves(kind *kinds.Kind) error {
	lacksGatewayAPI := s.NoGatewayAPI && kind.Group == kinds.Gateway.Group
	lacksIntegration := s.NoIntegrations && kind.Foreign
	if lacksGatewayAPI || lacksIntegration {
		return &meta.NoKindMatchError{GroupKind: kind.GroupKind(), SearchedVersions: []string{kind.Version}}
	}
	return nil
}

// KindOf panics on a kind that is not modelled: a run that went on would prove nothing.
func KindOf(obj client.Object) *kinds.Kind {
	kind := kinds.Of(obj)
	if kind == nil {
		panic(fmt.Sprintf("the simulated API server does not model %T", obj))
	}
	return kind
}

// Now is the time as it is stored: without fractions of a second.
func (s *Server) Now() metav1.Time { return metav1.NewTime(s.kernel.Now().Truncate(time.Second)) }

// Put replaces an object without any check. It is for the cluster's own components, which read and
// write within one instant, so that nothing can come between.
func (s *Server) Put(actor Actor, obj client.Object) {
	kind := KindOf(obj)
	s.commit(actor, kind, s.Lookup(kind, client.ObjectKeyFromObject(obj)), obj)
}

// Forget removes an object as Put replaces one.
func (s *Server) Forget(actor Actor, obj client.Object) {
	kind := KindOf(obj)
	if old := s.Lookup(kind, client.ObjectKeyFromObject(obj)); old != nil {
		s.commit(actor, kind, old, nil)
	}
}

func (s *Server) commit(actor Actor, kind *kinds.Kind, old, obj client.Object) {
	s.revision++
	s.kernel.Notice()
	var err error
	if obj == nil {
		err = s.tracker.Delete(kind.Resource, old.GetNamespace(), old.GetName())
		s.Objects(kind).Remove(client.ObjectKeyFromObject(old))
	} else {
		obj.SetResourceVersion(strconv.FormatInt(s.revision, 10))
		if old == nil {
			err = s.tracker.Create(kind.Resource, snapshot{obj}, obj.GetNamespace())
		} else {
			err = s.tracker.Update(kind.Resource, snapshot{obj}, obj.GetNamespace())
		}
		s.Objects(kind).Put(obj)
	}
	if err != nil {
		panic(fmt.Sprintf("the tracker and its index disagree: %v", err))
	}
	commit := &Commit{At: s.kernel.Elapsed(), Actor: actor, Kind: kind, Old: old, New: obj}
	for _, notify := range s.watchers[kind.Index] {
		notify(commit)
	}
}
