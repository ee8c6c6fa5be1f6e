package simulation

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/pods"
	"github.com/raykeeper/raykeeper/sim/internal/host"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// beside adds a controller of one worker to the operator's. Each process gets a fresh act.
func beside[T client.Object](newAct func() func(rogueClient, T)) host.Build {
	fresh := func() T { return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T) }
	return func(cfg config.Config, seams operator.Seams) []operator.Controller {
		act := newAct()
		itself := func(obj client.Object) []types.NamespacedName {
			return []types.NamespacedName{client.ObjectKeyFromObject(obj)}
		}
		return append(operator.Controllers(cfg, seams), operator.Controller{
			Name: "rogue", Workers: 1, Watches: []operator.Watch{{Kind: fresh(), Keys: itself}},
			Reconciler: reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
				if obj := fresh(); seams.Client.Live.Get(ctx, request.NamespacedName, obj) == nil {
					act(rogueClient{ctx, seams}, obj)
				}
				return reconcile.Result{}, nil
			}),
		})
	}
}

// rogue acts once in each process, on the first object of which when holds.
func rogue[T client.Object](when func(T) bool, act func(rogueClient, T)) host.Build {
	return beside(func() func(rogueClient, T) {
		done := false
		return func(r rogueClient, obj T) {
			if !done && when(obj) {
				done = true
				act(r, obj)
			}
		}
	})
}

// repeating acts at every change.
func repeating[T client.Object](act func(rogueClient, T)) host.Build {
	return beside(func() func(rogueClient, T) { return act })
}

func frozen(cfg config.Config, seams operator.Seams) []operator.Controller {
	if cfg.Version == "frozen" {
		return nil
	}
	return operator.Controllers(cfg, seams)
}

// rogueClient is what a rogue controller acts with.
type rogueClient struct {
	context.Context
	operator.Seams
}

func (r rogueClient) pod(of *rayv1.RayCluster, role rayv1.NodeType) *corev1.Pod {
	var list corev1.PodList
	_ = r.Client.Live.List(r, &list, kube.Scope{Namespace: of.Namespace, Label: rayv1.NodeTypeLabel, Value: string(role)})
	pod := list.Items[0].DeepCopy()
	pod.Spec.NodeName = ""
	return pod
}

func (r rogueClient) clone(obj client.Object) {
	obj = kinds.DeepCopy(obj)
	obj.SetName(obj.GetName() + "x")
	obj.SetResourceVersion("")
	_ = r.Client.Create(r, obj)
}

func (r rogueClient) delete(obj client.Object) { _ = r.Client.Delete(r, obj) }

func (r rogueClient) stamp(obj client.Object) {
	_ = r.Client.Patch(r, obj,
		[]byte(`{"metadata": {"annotations": {"seen": "`+r.Clock.Now().Format(time.RFC3339Nano)+`"}}}`))
}

func (r rogueClient) end(job *rayv1.RayJob, state rayv1.JobDeploymentStatus) {
	job.Status.JobDeploymentStatus = state
	job.Status.EndTime, job.Status.Conditions = &metav1.Time{Time: r.Clock.Now()}, nil
	_ = r.Client.UpdateStatus(r, job)
}

// lyingRay changes or swallows the operator's requests to Ray.
type lyingRay struct {
	dashboard.Client
	submit                       func(*dashboard.Submission)
	deploy                       json.RawMessage
	ignoresStops, ignoresConfigs bool
}

func withRay(ray lyingRay) host.Build {
	return func(cfg config.Config, seams operator.Seams) []operator.Controller {
		ray.Client = seams.Dashboard
		seams.Dashboard = ray
		return operator.Controllers(cfg, seams)
	}
}

func (l lyingRay) SubmitJob(ctx context.Context, at dashboard.Target, job dashboard.Submission) error {
	if l.submit != nil {
		l.submit(&job)
	}
	return l.Client.SubmitJob(ctx, at, job)
}

func (l lyingRay) StopJob(ctx context.Context, at dashboard.Target, id string) error {
	if l.ignoresStops {
		return nil
	}
	return l.Client.StopJob(ctx, at, id)
}

func (l lyingRay) DeployServe(ctx context.Context, at dashboard.Target, config json.RawMessage) error {
	if l.ignoresConfigs {
		return nil
	}
	if l.deploy != nil {
		config = l.deploy
	}
	return l.Client.DeployServe(ctx, at, config)
}

// misconfigured gives the operator other settings than those by which it is judged.
func misconfigured(change func(*config.Config)) host.Build {
	return func(cfg config.Config, seams operator.Seams) []operator.Controller {
		change(&cfg)
		return operator.Controllers(cfg, seams)
	}
}

// lyingWriter changes or swallows the operator's writes on their way to the API server.
type lyingWriter struct {
	kube.Writer
	// passes may change the object, and reports whether the request is sent.
	passes func(scenario.Verb, client.Object) bool
}

func withWriter(passes func(scenario.Verb, client.Object) bool) host.Build {
	return func(cfg config.Config, seams operator.Seams) []operator.Controller {
		seams.Client.Writer = lyingWriter{seams.Client.Writer, passes}
		seams.Pods = pods.NewRuntime(seams.Client, seams.Clock, seams.Entropy, func(n int, do func(int)) {
			for i := range n {
				do(i)
			}
		})
		return operator.Controllers(cfg, seams)
	}
}

// changing changes each object of one type that the operator creates or updates.
func changing[T client.Object](change func(T)) host.Build {
	return withWriter(func(verb scenario.Verb, obj client.Object) bool {
		if typed, ok := obj.(T); ok && verb != scenario.Delete {
			change(typed)
		}
		return true
	})
}

// swallowing takes the requests of one sort about one kind for done.
func swallowing(swallowed scenario.Verb, kind *kinds.Kind) host.Build {
	return withWriter(
		func(verb scenario.Verb, obj client.Object) bool { return verb != swallowed || kinds.Of(obj) != kind },
	)
}

func withStatus(change func(*rayv1.RayClusterStatus)) host.Build {
	return changing(func(cluster *rayv1.RayCluster) { change(&cluster.Status) })
}

func (l lyingWriter) Create(ctx context.Context, obj client.Object) error {
	if !l.passes(scenario.Create, obj) {
		return nil
	}
	return l.Writer.Create(ctx, obj)
}

func (l lyingWriter) Update(ctx context.Context, obj client.Object) error {
	if !l.passes(scenario.Update, obj) {
		return nil
	}
	return l.Writer.Update(ctx, obj)
}

func (l lyingWriter) UpdateStatus(ctx context.Context, obj client.Object) error {
	if !l.passes(scenario.UpdateStatus, obj) {
		return nil
	}
	return l.Writer.UpdateStatus(ctx, obj)
}

func (l lyingWriter) Delete(ctx context.Context, obj client.Object) error {
	if !l.passes(scenario.Delete, obj) {
		return nil
	}
	return l.Writer.Delete(ctx, obj)
}

// lyingRecorder records each event as often as times says.
type lyingRecorder struct {
	honest kube.Recorder
	times  func(kube.Event) int
}

func (l lyingRecorder) Record(controller string, regarding client.Object, event kube.Event) {
	for range l.times(event) {
		l.honest.Record(controller, regarding, event)
	}
}

// recordingWarnings is a build that records each warning some number of times, and other events once.
func recordingWarnings(times int, build host.Build) host.Build {
	return recording(func(event kube.Event) int {
		if event.Type == kube.Warning {
			return times
		}
		return 1
	}, build)
}

func recording(times func(kube.Event) int, build host.Build) host.Build {
	return func(cfg config.Config, seams operator.Seams) []operator.Controller {
		seams.Events = lyingRecorder{seams.Events, times}
		return build(cfg, seams)
	}
}

var withoutWarnings = recordingWarnings(0, operator.Controllers)
