//go:build envtest

package manager_test

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// BenchmarkClustersOnARealAPIServer times 300 clusters of four pods until all are ready.
func BenchmarkClustersOnARealAPIServer(b *testing.B) {
	benchmarkClusters(b, 300, 3)
}

var fleet = flag.Int("fleet", 1000, "the number of clusters in BenchmarkFleetOnARealAPIServer")

// BenchmarkFleetOnARealAPIServer shows whether a cluster of only a head costs the operator more among many.
func BenchmarkFleetOnARealAPIServer(b *testing.B) {
	benchmarkClusters(b, *fleet, 0)
}

// benchmarkClusters leaves the operator's start-up out of the figures.
func benchmarkClusters(b *testing.B, clusters int, workers int32) {
	// Pods that wait behind thousands of creations would cost status writes which a smaller run does not have.
	const mostStarting = 300
	in := shared.install(b, "", chartRules(b))
	running := in.start()
	running.awaitPage(running.probes, "/readyz")
	l := newLoad(b, in)
	changes := observe(b, l.watched, &rayv1.RayCluster{})
	before := running.awaitPage(running.metrics, "/metrics")

	ready, made := map[string]bool{}, 0
	for b.Loop() {
		for wanted := made + clusters; len(ready) < wanted; {
			for ; made < wanted && made-len(ready) < mostStarting; made++ {
				must(b, l.Create(b.Context(), smallCluster(fmt.Sprint("c", made), workers)))
			}
			if cluster := next(l, changes); cluster.Status.State == rayv1.ClusterReady {
				ready[cluster.Name] = true
			}
		}
	}
	after := running.awaitPage(running.metrics, "/metrics")
	perCluster := func(metric string) float64 { return (sumOf(after, metric) - sumOf(before, metric)) / float64(made) }
	b.ReportMetric(perCluster("rest_client_requests_total"), "requests/cluster")
	b.ReportMetric(perCluster("process_cpu_seconds_total")*1000, "operator-cpu-ms/cluster")
	b.ReportMetric(sumOf(after, "process_resident_memory_bytes")/(1<<20), "operator-MiB")
}

func smallCluster(name string, workers int32) *rayv1.RayCluster {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "ray", Image: "ray"}}}}
	spec := rayv1.RayClusterSpec{HeadGroupSpec: rayv1.HeadGroupSpec{Template: *template.DeepCopy()}}
	if workers > 0 {
		spec.WorkerGroupSpecs = []rayv1.WorkerGroupSpec{{GroupName: "g", Replicas: &workers, Template: template}}
	}
	return &rayv1.RayCluster{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

// load is a benchmark's client, which no rate limits. It also plays a kubelet whose pods are ready at once.
type load struct {
	client.Client
	b *testing.B
	// The API server ends a bare watch that falls behind; an informer resumes it.
	watched cache.Cache
	pods    <-chan *corev1.Pod
	// failed ends when the informers or a call of the kubelet have failed.
	failed     context.Context //nolint:containedctx // It is the result of background, and no call's deadline.
	background *errgroup.Group
}

func newLoad(b *testing.B, in *install) *load {
	config := *in.cluster.Config
	config.QPS = -1
	api, err := client.New(&config, client.Options{Scheme: operator.NewScheme()})
	must(b, err)
	l := &load{Client: client.NewNamespacedClient(api, in.namespace), b: b}
	l.watched, err = cache.New(&config, cache.Options{
		Scheme: api.Scheme(), DefaultNamespaces: map[string]cache.Config{in.namespace: {}},
	})
	must(b, err)
	l.pods = observe(b, l.watched, &corev1.Pod{})
	l.background, l.failed = errgroup.WithContext(b.Context())
	l.background.Go(func() error { return l.watched.Start(b.Context()) })
	// The API server holds back each creation in a CRD's first five seconds, which must not be timed.
	for started := time.Now(); time.Since(started) < 5*time.Second; {
		must(b, l.Create(b.Context(), smallCluster("early", 0), client.DryRunAll))
	}
	return l
}

// next returns the next version of an object, and starts pods meanwhile.
func next[T client.Object](l *load, versions <-chan T) T {
	for {
		select {
		case version := <-versions:
			return version
		case pod := <-l.pods:
			if pod.Status.Phase == corev1.PodPending && len(pod.Spec.SchedulingGates) == 0 {
				l.background.Go(func() error { return l.startPod(pod) })
			}
		case <-l.failed.Done():
			l.b.Fatal(context.Cause(l.failed))
		case <-time.After(patience):
			l.b.Fatal("nothing happens any more")
		}
	}
}

func (l *load) startPod(pod *corev1.Pod) error {
	started := pod.DeepCopy()
	started.Status.Phase = corev1.PodRunning
	started.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	return l.Status().Patch(l.b.Context(), started, client.MergeFrom(pod))
}

// observe delivers each version of the objects of one kind.
func observe[T client.Object](b *testing.B, watched cache.Cache, kind T) <-chan T {
	informer, err := watched.GetInformer(b.Context(), kind)
	must(b, err)
	versions := make(chan T)
	deliver := func(object any) {
		if version, ok := object.(T); ok {
			select {
			case versions <- version:
			case <-b.Context().Done():
			}
		}
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: deliver, UpdateFunc: func(_, object any) { deliver(object) },
	})
	must(b, err)
	return versions
}

func sumOf(page, metric string) (sum float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+metric+`(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(page, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		sum += value
	}
	return sum
}
