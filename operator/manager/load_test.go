//go:build envtest

package manager_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// BenchmarkClustersOnARealAPIServer times 300 clusters of four pods until all are ready. The benchmark
// plays the kubelet, whose pods are ready at once.
func BenchmarkClustersOnARealAPIServer(b *testing.B) {
	const clusters, workers = 300, 3
	in := installFor(b, chartRules(b))
	running := in.start()
	running.awaitPage(running.probes, "/readyz")
	config := *server.Config
	config.QPS = -1
	api, err := client.NewWithWatch(&config, client.Options{Scheme: operator.NewScheme()})
	must(b, err)
	pods, err := api.Watch(b.Context(), &corev1.PodList{}, client.InNamespace(in.namespace))
	must(b, err)
	changes, err := api.Watch(b.Context(), &rayv1.RayClusterList{}, client.InNamespace(in.namespace))
	must(b, err)

	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "ray", Image: "ray"}}}}
	ready, made := map[string]bool{}, 0
	for b.Loop() {
		var calls errgroup.Group
		for range clusters {
			made++
			cluster := &rayv1.RayCluster{ObjectMeta: metav1.ObjectMeta{Namespace: in.namespace, Name: fmt.Sprint("c", made)}, Spec: rayv1.RayClusterSpec{
				HeadGroupSpec:    rayv1.HeadGroupSpec{Template: *template.DeepCopy()},
				WorkerGroupSpecs: []rayv1.WorkerGroupSpec{{GroupName: "g", Replicas: new(int32(workers)), Template: *template.DeepCopy()}},
			}}
			must(b, api.Create(b.Context(), cluster))
		}
		for len(ready) < made {
			select {
			case event, open := <-pods.ResultChan():
				if pod, ok := event.Object.(*corev1.Pod); ok && event.Type == watch.Added {
					pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
					calls.Go(func() error { return api.Status().Update(b.Context(), pod) })
				} else if !open {
					b.Fatal("the watch of pods has ended")
				}
			case event, open := <-changes.ResultChan():
				if cluster, ok := event.Object.(*rayv1.RayCluster); ok && cluster.Status.State == rayv1.ClusterReady {
					ready[cluster.Name] = true
				} else if !open {
					b.Fatal("the watch of clusters has ended")
				}
			}
		}
		must(b, calls.Wait())
	}
	page := running.awaitPage(running.metrics, "/metrics")
	b.ReportMetric(sumOf(page, "rest_client_requests_total")/float64(made), "requests/cluster")
	b.ReportMetric(sumOf(page, "process_cpu_seconds_total")*1000/float64(made), "operator-cpu-ms/cluster")
	b.ReportMetric(sumOf(page, "process_resident_memory_bytes")/(1<<20), "operator-MiB")
}

func sumOf(page, metric string) (sum float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+metric+`(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(page, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		sum += value
	}
	return sum
}
