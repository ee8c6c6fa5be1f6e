package manager

import (
	"context"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
)

func addControllers(mgr manager.Manager, caches *informers.Set, controllers []operator.Controller) error {
	failures := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "raykeeper_reconcile_failures_total",
		Help: "Reconciles that met an error other than a conflict, and will be tried again.",
	}, []string{"controller"})
	for _, described := range controllers {
		running, err := controller.New(described.Name, mgr, controller.Options{
			Reconciler:              countingFailures(described.Reconciler, failures.WithLabelValues(described.Name)),
			MaxConcurrentReconciles: described.Workers,
		})
		if err == nil {
			err = addWatches(running, caches, described.Watches)
		}
		if err != nil {
			return fmt.Errorf("setting up the controller %s: %w", described.Name, err)
		}
	}
	return ctrlmetrics.Registry.Register(failures)
}

func countingFailures(next reconcile.Reconciler, failures prometheus.Counter) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		return next.Reconcile(reconciler.OnFailure(ctx, failures.Inc), request)
	})
}

func addWatches(running controller.Controller, caches *informers.Set, watches []operator.Watch) error {
	for i, watch := range watches {
		enqueue := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
			var requests []reconcile.Request
			for _, key := range watch.Keys(obj) {
				requests = append(requests, reconcile.Request{NamespacedName: key})
			}
			return requests
		})
		// A resync is for the controller of that kind alone.
		var predicates []predicate.Predicate
		if i > 0 {
			predicates = append(predicates, predicate.ResourceVersionChangedPredicate{}, withoutOldEndings)
		}
		for _, informer := range caches.Of(watch.Kind) {
			events := &source.Informer{Informer: informer, Handler: unfinishedJobsFirst{enqueue}, Predicates: predicates}
			if err := running.Watch(namedSource[reconcile.Request]{events, watch.Kind}); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutOldEndings wakes nobody else for a job that had finished before the start. Each object is reconciled then
// anyway, and most of the clusters that such jobs name have long gone.
var withoutOldEndings = predicate.Funcs{
	CreateFunc: func(created event.CreateEvent) bool {
		return !created.IsInInitialList || !isFinishedJob(created.Object)
	},
}

// unfinishedJobsFirst keeps those from waiting behind thousands of finished ones. The library gives one low priority to
// all that was there at the start.
type unfinishedJobsFirst struct{ handler.EventHandler }

func (h unfinishedJobsFirst) Create(
	ctx context.Context, created event.CreateEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request],
) {
	if _, isJob := created.Object.(*rayv1.RayJob); isJob && !isFinishedJob(created.Object) {
		created.IsInInitialList = false
	}
	h.EventHandler.Create(ctx, created, queue)
}

// namedSource makes the log name the kind that is watched, and not the address of its informer.
type namedSource[Request comparable] struct {
	source.TypedSource[Request]
	kind client.Object
}

func (s namedSource[Request]) String() string { return fmt.Sprintf("%T", s.kind) }
