//go:build envtest

package manager_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// BenchmarkStartUpWithFinishedJobs starts an operator beside 20,000 finished jobs, and times a new job's first pod.
func BenchmarkStartUpWithFinishedJobs(b *testing.B) {
	const finishedJobs = 20_000
	in := shared.install(b, "", chartRules(b))
	addCopies(in, finishAJob(in), finishedJobs)

	pods := 1
	for b.Loop() {
		started := time.Now()
		operator := in.start(fmt.Sprintf("GOMEMLIMIT=%dMiB", chartMemoryMiB))
		operator.awaitPage(operator.probes, "/readyz")
		b.ReportMetric(time.Since(started).Seconds(), "s-until-ready")
		pods++
		in.create(httpJob(b, fmt.Sprint("new-", pods), "", ""))
		in.awaitPods(pods, nil)
		b.ReportMetric(time.Since(started).Seconds(), "s-until-pod")
		b.ReportMetric(cpuSeconds(operator), "cpu-s-until-pod")
		awaitFirstReconciles(operator, finishedJobs)
		b.ReportMetric(float64(operator.peakMiB()), "peak-MiB")
		b.ReportMetric(cpuSeconds(operator), "operator-cpu-s")
		operator.terminate()
	}
}

func cpuSeconds(operator *process) float64 {
	return sumOf(operator.awaitPage(operator.metrics, "/metrics"), "process_cpu_seconds_total")
}

func awaitFirstReconciles(operator *process, count int) {
	operator.in.await("the first reconcile of each job", func() error {
		page := operator.awaitPage(operator.metrics, "/metrics")
		if done := sumOf(page, "controller_runtime_reconcile_total"); done < float64(count) {
			return fmt.Errorf("there were %g", done)
		}
		return nil
	})
}

// finishAJob has the operator finish a job of 6 KB, with the copy of it that kubectl keeps.
func finishAJob(in *install) client.Object {
	sound := &rememberingRay{Jobs: map[string]rayJob{}}
	in.startRelay(sound)
	var env strings.Builder
	for i := range 60 {
		fmt.Fprintf(&env, "{name: SETTING_%d, value: 's3://some-bucket/experiments/settings/%s'}, ", i, uuid.New())
	}
	job := httpJob(in.t, "original", "", "env: ["+env.String()+"]")
	applied, err := json.Marshal(job)
	must(in.t, err)
	job.SetAnnotations(map[string]string{corev1.LastAppliedConfigAnnotation: string(applied)})
	operator := in.start()
	in.create(job)
	in.startPods(1)
	in.awaitObject(ray, rayv1.RayJobKind, job.GetName(), `"jobStatus":"RUNNING"`)
	sound.end(job.GetName(), "SUCCEEDED")
	in.awaitObject(ray, rayv1.RayJobKind, job.GetName(), string(rayv1.ReasonClusterDeleted))
	operator.terminate()
	must(in.t, in.Get(in.t.Context(), client.ObjectKeyFromObject(job), job))
	return job
}

// addCopies puts a server in front of the install's relay, which adds copies of a job to each list of jobs. A real API
// server needs gigabytes and minutes to take in as many. Any request about a copy fails the benchmark.
func addCopies(in *install, job client.Object, copies int) {
	original, err := json.Marshal(job)
	must(in.t, err)
	copyOf := func(i int) string {
		renamed := strings.ReplaceAll(string(original), job.GetName(), fmt.Sprint("copy-", i))
		return strings.ReplaceAll(renamed, string(job.GetUID()), uuid.NewString())
	}
	config, err := clientcmd.BuildConfigFromFlags("", in.kubeconfig)
	must(in.t, err)
	upstream, err := url.Parse(config.Host)
	must(in.t, err)
	toRelay := httputil.NewSingleHostReverseProxy(upstream)
	toRelay.FlushInterval, toRelay.ErrorLog = -1, log.New(io.Discard, "", 0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		query, isOfJobs := request.URL.Query(), strings.HasSuffix(request.URL.Path, "/rayjobs")
		from, _ := strconv.Atoi(query.Get("continue"))
		size, _ := strconv.Atoi(query.Get("limit"))
		if isOfJobs {
			w.Header().Set("Content-Type", "application/json")
		}
		switch {
		case strings.Contains(request.URL.Path, "copy-"):
			in.t.Errorf("a finished job costs the request %s %s", request.Method, request.URL)
		case isOfJobs && size > 0 && from < copies:
			page := make([]string, size)
			for i := range page {
				page[i] = copyOf(from + i)
			}
			fmt.Fprintf(w, `{"apiVersion": %q, "kind": "RayJobList", "metadata": {"continue": "%d", "resourceVersion": %q}, `+
				`"items": [%s]}`, ray, from+size, job.GetResourceVersion(), strings.Join(page, ","))
			return
		case isOfJobs:
			query.Del("continue")
			request.URL.RawQuery = query.Encode()
		}
		toRelay.ServeHTTP(w, request)
	}))
	in.t.Cleanup(server.Close)
	kubeconfig, err := os.ReadFile(in.kubeconfig)
	must(in.t, err)
	must(in.t, os.WriteFile(in.kubeconfig, bytes.Replace(kubeconfig, []byte(config.Host), []byte(server.URL), 1), 0o600))
}
