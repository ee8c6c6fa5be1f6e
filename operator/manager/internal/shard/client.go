package shard

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// subject is the object of one reconcile, as the gate saw it. It travels in the context.
type subject struct {
	kind client.Object
	key  client.ObjectKey
	// cached is nil if the object is not in this shard.
	cached client.Object
	// borrowsAcrossShards means that it is a job on a cluster that the caches do not show.
	borrowsAcrossShards bool
	hasCreated          atomic.Bool
}

type subjectKey struct{}

// subjectOf returns nil outside a reconcile.
func subjectOf(ctx context.Context) *subject {
	found, _ := ctx.Value(subjectKey{}).(*subject)
	return found
}

func (s *subject) is(key client.ObjectKey, kind client.Object) bool {
	return s != nil && s.key == key && reflect.TypeOf(s.kind) == reflect.TypeOf(kind)
}

// hasMovedAt reports whether a version of the subject, or its absence, puts it elsewhere than the gate saw it.
func (s *subject) hasMovedAt(version client.Object) bool {
	return s.cached == nil || version == nil || placementOf(version) != placementOf(s.cached)
}

// Client returns the client that the reconcilers of a shard have to use.
func (s *Shard) Client(next kube.Client) kube.Client {
	return kube.Client{
		Cache:  movesHidden{borrowedReadLive{next.Cache, next.Live}},
		Live:   movesHidden{next.Live},
		Writer: labelling{next.Writer, s},
	}
}

// movesHidden answers that the subject is not there once it has moved, so that its reconciler stops and forgets it.
// Given the new version, the reconciler would go on with that, and the API server would confirm it.
type movesHidden struct{ kube.Reader }

func (r movesHidden) Get(ctx context.Context, key client.ObjectKey, into client.Object) error {
	if err := r.Reader.Get(ctx, key, into); err != nil {
		return err
	}
	if subject := subjectOf(ctx); subject.is(key, into) && subject.hasMovedAt(into) {
		return apierrors.NewNotFound(schema.GroupResource{Group: rayv1.GroupVersion.Group, Resource: kindOf(into)}, key.Name)
	}
	return nil
}

// Peek implements kube.Peeker.
func (r movesHidden) Peek(ctx context.Context, key client.ObjectKey, into client.Object) error {
	return movesHidden{kube.Uncopied(r.Reader)}.Get(ctx, key, into)
}

// borrowedReadLive reads another shard's cluster, and its pods, from the API server.
type borrowedReadLive struct{ cache, live kube.Reader }

func (r borrowedReadLive) Get(ctx context.Context, key client.ObjectKey, into client.Object) error {
	switch into.(type) {
	case *rayv1.RayCluster, *corev1.Pod:
		return r.ofCluster(ctx).Get(ctx, key, into)
	default:
		return r.cache.Get(ctx, key, into)
	}
}

// Peek implements kube.Peeker.
func (r borrowedReadLive) Peek(ctx context.Context, key client.ObjectKey, into client.Object) error {
	return borrowedReadLive{kube.Uncopied(r.cache), r.live}.Get(ctx, key, into)
}

func (r borrowedReadLive) List(ctx context.Context, into client.ObjectList, scope kube.Scope) error {
	if _, isOfPods := into.(*corev1.PodList); isOfPods {
		return r.ofCluster(ctx).List(ctx, into, scope)
	}
	return r.cache.List(ctx, into, scope)
}

func (r borrowedReadLive) ofCluster(ctx context.Context) kube.Reader {
	if subject := subjectOf(ctx); subject != nil && subject.borrowsAcrossShards {
		return r.live
	}
	return r.cache
}

// labelling gives the subject's label to what is written for it.
type labelling struct {
	kube.Writer
	shard *Shard
}

var errMoved = errors.New("its owner has been deleted, or has moved to another shard")

func (w labelling) Create(ctx context.Context, obj client.Object) error {
	subject := subjectOf(ctx)
	if !w.needsLabel(subject, obj) {
		return w.Writer.Create(ctx, obj)
	}
	// One confirmation is followed by a whole batch of pods, which the next shard would make as well.
	if subject.hasMovedAt(w.shard.Caches.Stored(subject.kind, subject.key)) {
		// A cancelled write is not reported as a failure.
		return errors.Join(errMoved, context.Canceled)
	}
	subject.hasCreated.Store(true)
	placementOf(subject.cached).putOn(obj)
	if isRays(obj) {
		// Its name is new, so it has no children to look for.
		settledMark(placementOf(obj), w.shard.Era()).putOn(obj)
	}
	return w.Writer.Create(ctx, obj)
}

func (w labelling) Update(ctx context.Context, obj client.Object) error {
	if subject := subjectOf(ctx); w.needsLabel(subject, obj) {
		placementOf(subject.cached).putOn(obj)
	}
	return w.Writer.Update(ctx, obj)
}

func (w labelling) needsLabel(subject *subject, obj client.Object) bool {
	_, isCached := w.shard.cacheOf(obj)
	return subject != nil && subject.cached != nil && isCached
}

func isRays(obj client.Object) bool {
	switch obj.(type) {
	case *rayv1.RayCluster, *rayv1.RayJob, *rayv1.RayService, *rayv1.RayCronJob:
		return true
	default:
		return false
	}
}

func kindOf(obj client.Object) string { return reflect.TypeOf(obj).Elem().Name() }
