package shard

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
)

const (
	// handOver is the time that an object's last shard gets to see it leave, and to end its requests.
	handOver = 2 * time.Second
	// nextLook is the longest between two looks at children that are on their way. Their events bring one sooner.
	nextLook = time.Second
	// afterFailure is the wait after a request that failed.
	afterFailure = 10 * time.Second
	// borrowedPoll stands in for the events of another shard's cluster.
	borrowedPoll = 5 * time.Second
)

// Caches shows what a shard's informers hold.
type Caches interface {
	// Stored returns nil for an object that is not cached. The caller must not change the result.
	Stored(kind client.Object, key client.ObjectKey) client.Object
}

// Shard is one operator's part of the cluster.
type Shard struct {
	// Kinds are the caches as an operator without shards has them.
	Kinds  []operator.Cache
	Caches Caches
	// API must not read from a cache.
	API    client.Client
	Era    func() Era
	Clock  kube.Clock
	Events kube.Recorder
}

func (s *Shard) cacheOf(kind client.Object) (operator.Cache, bool) {
	for _, cache := range s.Kinds {
		if reflect.TypeOf(cache.Kind) == reflect.TypeOf(kind) {
			return cache, isSharded(kind)
		}
	}
	return operator.Cache{}, false
}

// isSettled reports whether a cached object of Ray's has its children in this shard. A stand-in cannot say, and
// nothing is done for it anyway.
func (s *Shard) isSettled(obj client.Object) bool {
	return markOf(obj) == settledMark(placementOf(obj), s.Era()) || informers.DecodingFault(obj) != ""
}

// Gate returns a controller that keeps an object from its reconciler until its children have followed it here.
func (s *Shard) Gate(controller operator.Controller) operator.Controller {
	controller.Reconciler = &gate{
		Shard: s, kind: controller.Watches[0].Kind, next: controller.Reconciler, visits: map[client.ObjectKey]visit{},
	}
	return controller
}

type gate struct {
	*Shard
	kind client.Object
	next reconcile.Reconciler

	// mu guards the map alone: reconciles of one object never overlap.
	mu     sync.Mutex
	visits map[client.ObjectKey]visit
}

// visit is what is remembered of an object while it is in this shard. It is zero for most that only lie there.
type visit struct {
	handedOverAt time.Time
	// labelledAt is the object's version when this process last gave one of its children the label.
	labelledAt string
}

func (g *gate) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	g.mu.Lock()
	known := g.visits[key]
	g.mu.Unlock()
	defer func() { g.remember(key, known) }()

	current := &subject{kind: g.kind, key: key, cached: g.Caches.Stored(g.kind, key)}
	if current.cached != nil && !g.isSettled(current.cached) {
		return g.receive(ctx, current.cached, &known), nil
	}
	known.handedOverAt = time.Time{}
	current.borrowsAcrossShards = g.borrowsAcrossShards(current.cached)
	result, err := g.next.Reconcile(context.WithValue(ctx, subjectKey{}, current), request)
	switch {
	case current.cached == nil:
		return g.seeOff(ctx, key, &known), err
	case current.hasCreated.Load():
		known.labelledAt = current.cached.GetResourceVersion()
	}
	if current.borrowsAcrossShards {
		result.RequeueAfter = min(cmp.Or(result.RequeueAfter, borrowedPoll), borrowedPoll)
	}
	return result, err
}

func (g *gate) remember(key client.ObjectKey, known visit) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.visits[key] = known; known == (visit{}) {
		delete(g.visits, key)
	}
}

func (g *gate) borrowsAcrossShards(obj client.Object) bool {
	job, isJob := obj.(*rayv1.RayJob)
	if !isJob || job.Status.JobDeploymentStatus.Final() || lifecycle.SelectedCluster(job) == "" {
		return false
	}
	name := cmp.Or(job.Status.RayClusterName, lifecycle.SelectedCluster(job))
	cluster := g.Caches.Stored(&rayv1.RayCluster{}, client.ObjectKey{Namespace: job.Namespace, Name: name})
	return cluster == nil || !g.isSettled(cluster)
}

func (g *gate) receive(ctx context.Context, obj client.Object, known *visit) reconcile.Result {
	wait, err := g.advance(ctx, obj, known)
	switch {
	case err == nil:
		return reconcile.Result{RequeueAfter: wait}
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return reconcile.Result{RequeueAfter: nextLook}
	}
	note := fmt.Sprint("Nothing is done for this object until its children are in its shard: ", err)
	g.Events.Record(strings.ToLower(kindOf(obj))+"-controller", obj, kube.Event{
		Type: kube.Warning, Reason: "FailedToJoinShard", Action: kube.ActionUpdate,
		Note: conditions.Shorten(note, conditions.MessageLimit),
	})
	return reconcile.Result{RequeueAfter: afterFailure}
}

// advance takes the next step of a move, and returns when to take another. Each write to obj names its version, and
// its event brings the next step.
func (g *gate) advance(ctx context.Context, obj client.Object, known *visit) (time.Duration, error) {
	wanted := placementOf(obj)
	if ofOwner, err := g.placementByOwner(ctx, obj); err != nil {
		return 0, err
	} else if ofOwner != wanted {
		return 0, g.relabel(ctx, g.kind, obj, ofOwner)
	}
	// The last mark goes before any child does. It would otherwise be believed if the object moved back halfway.
	if last := markOf(obj); last != "" && last != movingMark(wanted) {
		known.handedOverAt = g.Clock.Now().Add(handOver)
		return 0, g.mark(ctx, obj, movingMark(wanted))
	}
	if wait := known.handedOverAt.Sub(g.Clock.Now()); wait > 0 {
		return wait, nil
	}
	children, err := g.childrenOf(ctx, obj)
	if err != nil {
		return 0, err
	}
	if strays := notAt(wanted, children); len(strays) > 0 {
		known.labelledAt = obj.GetResourceVersion()
		return nextLook, g.fetch(ctx, obj, strays)
	}
	if !g.haveArrived(children) {
		return nextLook, nil
	}
	return 0, g.mark(ctx, obj, settledMark(wanted, g.Era()))
}

// seeOff has an object's next shard look for its children once more, now that this one has made its last. If this
// shard's cache was slow, it may have labelled one after the other had looked.
func (g *gate) seeOff(ctx context.Context, key client.ObjectKey, known *visit) reconcile.Result {
	if known.labelledAt != "" {
		if err := g.markAnyVersion(ctx, key, leftMark(known.labelledAt)); client.IgnoreNotFound(err) != nil {
			log.FromContext(ctx).Error(err, "Could not hand the object over to its next shard")
			return reconcile.Result{RequeueAfter: afterFailure}
		}
	}
	*known = visit{}
	return reconcile.Result{}
}
