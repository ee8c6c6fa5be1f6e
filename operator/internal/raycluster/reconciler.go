// Package raycluster keeps a RayCluster's pods, and the objects dependents them, as its spec asks.
package raycluster

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/integration"
	"github.com/raykeeper/raykeeper/operator/internal/lastwords"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
	"github.com/raykeeper/raykeeper/operator/internal/validate"
	"github.com/raykeeper/raykeeper/operator/pods"
)

type reconciliation = reconciler.Reconciliation[*rayv1.RayCluster, rayv1.RayClusterStatus, memory]

// memory paces the work on one cluster. Nothing in it decides what is created or deleted.
type memory struct {
	// hasNoOrphans means that a reconcile has looked for a predecessor's children, and found none.
	hasNoOrphans bool
	// inheritedStorage is the last value seen of that annotation, which `kubectl replace` drops.
	inheritedStorage string

	intent      reconciler.Derived[*intent]
	failures    failures
	refusals    refusals
	integration integration.Memory
	// formed holds the pods whose forming mark has been dropped, until the cache shows that.
	formed    map[types.UID]bool
	throttle  throttle
	idleCheck idleCheck
	idleness  idleness
	lastWords lastwords.Memory
	// progressDue is when the status may next be written only to say how far starting pods have got.
	progressDue time.Time
	// deletionNoticed is when this process first saw the cluster being deleted.
	deletionNoticed time.Time
}

// throttle keeps the work on a large cluster from growing with the square of its pods: each pod's events would
// cause a reconcile, and each reconcile looks at every pod. An edit ends it.
type throttle struct {
	generation int64
	until      time.Time
}

const (
	largeCluster   = 100
	throttlePerPod = 250 * time.Microsecond
)

// intent is what follows from the spec alone.
type intent struct {
	faults    reconciler.Faults
	revision  spechash.Revision
	shared    spechash.Hash
	resources render.Resources
	children  children
	// templateBytes is the size of each group's template.
	templateBytes map[string]int
}

func intentOf(cfg *config.Config, cluster *rayv1.RayCluster) *intent {
	return &intent{
		faults:    reconciler.NewFaults(validate.Cluster(cfg, cluster)).WithWarning(cfg, cluster),
		revision:  spechash.RevisionOf(&cluster.Spec),
		shared:    spechash.OfSharedSettings(&cluster.Spec),
		resources: render.DesiredResources(&cluster.Spec),
		children:  renderChildren(cfg, cluster),

		templateBytes: templateBytesOf(&cluster.Spec),
	}
}

// New returns the reconciler of RayClusters.
func New(env *reconciler.Env) reconcile.Reconciler {
	return reconciler.New(env, reconciler.Kind[*rayv1.RayCluster, rayv1.RayClusterStatus, memory]{
		Controller:    "raycluster-controller",
		New:           func() *rayv1.RayCluster { return &rayv1.RayCluster{} },
		Copy:          (*rayv1.RayCluster).DeepCopy,
		Status:        func(cluster *rayv1.RayCluster) *rayv1.RayClusterStatus { return &cluster.Status },
		CopyStatus:    (*rayv1.RayClusterStatus).DeepCopy,
		Touch:         func(status *rayv1.RayClusterStatus, now time.Time) { status.LastUpdateTime = timing.Timestamp(now) },
		RestorePruned: func(into, from *rayv1.RayClusterStatus) { into.WorkerGroups = from.WorkerGroups },
		Reconcile:     reconcileCluster,
		Forget:        env.Pods.Forget,
	})
}

func reconcileCluster(ctx context.Context, p *reconciliation) error {
	cluster := p.Object
	if !rayv1.IsOperatorManaged(cluster.Spec.ManagedBy) {
		return nil
	}
	if cluster.DeletionTimestamp != nil {
		return finalize(ctx, p)
	}
	if last := p.Memory.throttle; last.generation == cluster.Generation && !p.Reached(last.until) {
		return nil
	}
	view, err := p.Pods.List(ctx, client.ObjectKeyFromObject(cluster))
	if err != nil {
		return err
	}
	s := observe(p, view)
	// A restore creates the pods just before their cluster, so the cache may not show them yet.
	if s.missesUnrecordedHead() && !view.Complete || child.AwaitsFirstReconcile(cluster) {
		if view, err = p.Pods.Refresh(ctx, client.ObjectKeyFromObject(cluster)); err != nil {
			return holdTakeover(p, err)
		}
		s = observe(p, view)
	}
	if size := len(view.Pods); size >= largeCluster {
		p.Memory.throttle = throttle{cluster.Generation, p.Now().Add(time.Duration(size) * throttlePerPod)}
	}

	var dependents childState
	if err = recordBeforeActing(ctx, p, s); err != nil && takeover.ReportedByKubeRay(cluster) {
		return holdTakeover(p, err)
	} else if err != nil {
		dependents.missing = obstacle.FromError(err)
	} else {
		if !s.intent.faults.Any() {
			dependents, err = ensureChildren(ctx, p, s)
		}
		if cannotHavePods(p, s, dependents) && p.Pods.Begin(client.ObjectKeyFromObject(cluster)) {
			s.view.Complete, s.isFirstReconcile = true, true
		}
		var podErr error
		if s, podErr = managePods(ctx, p, s, !dependents.missing.Exists()); podErr != nil &&
			takeover.ReportedByKubeRay(cluster) {
			return holdTakeover(p, podErr)
		}
		dependents.trouble = obstacle.FromError(podErr)
		err = errors.Join(err, podErr)
	}
	hasOrphans, adoptErr := adoptOrphanedPods(ctx, p, s)
	err = errors.Join(err, adoptErr, adoptOrphanedChildren(ctx, p))
	if !hasOrphans && child.AwaitsFirstReconcile(cluster) {
		hasOrphans, adoptErr = hasUnseenOrphans(ctx, p, s)
		err = errors.Join(err, adoptErr)
	}
	if s.view.Unconfirmed || hasOrphans {
		p.RequeueAfter(pods.Patience)
	}
	if hasOrphans && child.AwaitsFirstReconcile(cluster) {
		// The first status tells the cluster's owner that deleting it would leave no pod behind.
		return err
	}
	err = errors.Join(err, endIfIdle(ctx, p, s))
	report(ctx, p, s, dependents)
	postponeProgress(p, s)
	return err
}

// cannotHavePods reports whether a cluster is certain to have no pods, which saves listing them from the API server.
// No pod is made before the head Service exists, so if this reconcile has created that, no earlier one made a pod.
func cannotHavePods(p *reconciliation, s *situation, dependents childState) bool {
	return p.Stored.ObservedGeneration == 0 && len(s.view.Pods) == 0 &&
		slices.Contains(p.Created, client.Object(dependents.headService))
}

// recordBeforeActing stores what has to be durable before any pod is touched.
func recordBeforeActing(ctx context.Context, p *reconciliation, s *situation) error {
	if err := recordTakeover(ctx, p, s); err != nil {
		return err
	}
	if err := recordMishaps(ctx, p, s); err != nil {
		return err
	}
	if err := recordLostHead(ctx, p, s); err != nil {
		return err
	}
	if err := recordInheritedStorage(ctx, p, s); err != nil {
		return err
	}
	if mayHaveKeys := !s.intent.faults.Any() || len(s.heads) > 0; mayHaveKeys && cleansRedis(p.Config, p.Object) {
		if err := p.AddFinalizer(ctx, rayv1.RedisCleanupFinalizer); err != nil {
			return err
		}
	}
	return recordOnlyHead(ctx, p, s)
}

// managePods decides and acts, and returns the situation afterwards.
func managePods(ctx context.Context, p *reconciliation, s *situation, mayCreate bool) (*situation, error) {
	key := client.ObjectKeyFromObject(p.Object)
	idleHead := findIdleHead(ctx, p, s)
	s.idleHead = idleHead
	next := p.Memory.refusals.withoutBackedOff(&p.Context, decide(s), mayCreate).inOneBatch(s)
	if next.needsLiveView(s) {
		// The spec is confirmed after the list, so that no pod is judged by a spec older than itself.
		view, err := p.Pods.Refresh(ctx, key)
		if err == nil {
			err = p.Confirm(ctx)
		}
		if err != nil {
			return s, err
		}
		s = observe(p, view)
		s.idleHead = idleHead
		if err := recordBeforeActing(ctx, p, s); err != nil {
			return s, err
		}
		next = p.Memory.refusals.withoutBackedOff(&p.Context, decide(s), mayCreate).inOneBatch(s)
	}
	p.RequeueAt(next.requeueAt)
	if next.creates() && !s.isFirstReconcile {
		// For a cluster that has gone unseen, pods would be made as fast as the garbage collector deletes them.
		if err := p.Confirm(ctx); err != nil {
			return s, err
		}
	}

	err := errors.Join(releaseOnlyHead(ctx, p, s), markFormed(ctx, p, next.formed))
	if !next.changesPods() {
		return s, err
	}
	deletePods(ctx, p, next.deletions)
	if p.Memory.refusals.deletes != nil {
		next = next.withoutReplacements()
	}
	createPods(ctx, p, s, next)
	view, listErr := p.Pods.List(ctx, key)
	if listErr != nil {
		return s, errors.Join(err, listErr)
	}
	return observe(p, view), err
}
