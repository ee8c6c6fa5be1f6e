package manager

import (
	"crypto/rand"
	"sync"
	"time"

	"github.com/benbjohnson/clock"
	"golang.org/x/sync/errgroup"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/raykeeper/raykeeper/internal/lease"
	"github.com/raykeeper/raykeeper/operator"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
	"github.com/raykeeper/raykeeper/operator/manager/internal/metrics"
	"github.com/raykeeper/raykeeper/operator/pods"
)

// requestTimeout keeps a connection that has gone silent from holding a worker. The API server's own limit is a minute.
const requestTimeout = 70 * time.Second

// parallelPodCalls is the number of pods that one reconcile creates or deletes at once: enough to use the whole
// rate at 40 ms a request. More would only queue, in front of other clusters' pods.
func parallelPodCalls(qps float32) int {
	return int(min(max(qps/25, 4), 32))
}

func newSeams(mgr manager.Manager, cache kube.Reader, term *lease.Term, useProxy bool) (operator.Seams, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.Timeout = requestTimeout
	config.Wrap(term.GuardTransport)
	config.Wrap(informers.GuardReads)
	live, err := client.New(config, client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return operator.Seams{}, err
	}
	ray := dashboard.NewDirect()
	if useProxy {
		if ray, err = dashboard.NewProxied(mgr.GetConfig()); err != nil {
			return operator.Seams{}, err
		}
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return operator.Seams{}, err
	}
	measured := metrics.NewDashboard(ray)
	api, wallClock := kube.NewClient(cache, live), clock.New()
	return operator.Seams{
		Client:    api,
		Clock:     wallClock,
		Pods:      newPods(api, wallClock, config.QPS),
		Dashboard: term.GuardRay(measured),
		Events:    &recorder{mgr: mgr, byController: map[string]events.EventRecorder{}},
		Entropy:   rand.Reader,
		Activity:  ray.(dashboard.ActivityReader),
		Inspector: kube.NewInspector(core),
	}, ctrlmetrics.Registry.Register(measured)
}

func newPods(api kube.Client, wallClock kube.Clock, qps float32) pods.Runtime {
	return pods.NewRuntime(api, wallClock, rand.Reader, inParallel(parallelPodCalls(qps)))
}

func inParallel(limit int) pods.Fanout {
	return func(n int, do func(i int)) {
		var calls errgroup.Group
		calls.SetLimit(limit)
		for i := range n {
			calls.Go(func() error {
				do(i)
				return nil
			})
		}
		_ = calls.Wait() // No call returns an error.
	}
}

// recorder is the kube.Recorder that writes events.k8s.io events, and logs each.
type recorder struct {
	mgr          manager.Manager
	mu           sync.Mutex
	byController map[string]events.EventRecorder
}

func (r *recorder) Record(controller string, regarding client.Object, event kube.Event) {
	r.mgr.GetLogger().Info(event.Note, "controller", controller, "namespace", regarding.GetNamespace(),
		"name", regarding.GetName(), "type", event.Type, "reason", event.Reason)
	r.of(controller).Eventf(regarding, nil, string(event.Type), event.Reason, string(event.Action), "%s", event.Note)
}

func (r *recorder) of(controller string) events.EventRecorder {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byController[controller] == nil {
		r.byController[controller] = r.mgr.GetEventRecorder(controller)
	}
	return r.byController[controller]
}
