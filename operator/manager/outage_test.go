//go:build envtest

package manager_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// BenchmarkHeadAfterAnOutage stops the API server for 15 s. Once that is ready again, it deletes the head of one
// cluster and creates another cluster, and times until both have a head.
func BenchmarkHeadAfterAnOutage(b *testing.B) {
	const outage = 15 * time.Second
	c := newCluster(shippedCRDs)
	server := c.ControlPlane.GetAPIServer()
	// It has to keep its certificate, and must not wait a minute for the operator's watches when it stops.
	server.CertDir = b.TempDir()
	server.Configure().Set("shutdown-watch-termination-grace-period", "1s")
	b.Cleanup(func() { must(b, c.Stop()) })
	must(b, c.start())
	in := c.install(b, "", chartRules(b))
	// A server that is starting refuses all but administrators for a moment, which the harness takes for a missing right.
	must(b, os.WriteFile(in.kubeconfig, c.KubeConfig, 0o600))
	// An operator that loses its Lease exits, and the next one starts with fresh caches.
	in.start("--enable-leader-election=false")
	in.create(smallCluster("old", 0))
	headOf := func(cluster string) *corev1.Pod {
		return &in.awaitPods(1, client.MatchingLabels{rayv1.ClusterLabel: cluster})[0]
	}
	var delays []time.Duration
	for b.Loop() {
		lost := headOf("old")
		must(b, server.Stop())
		<-time.After(outage)
		must(b, server.Start())
		in.await("the API server", func() error { return client.IgnoreNotFound(in.Delete(b.Context(), lost)) })
		back, name := time.Now(), fmt.Sprint("new", len(delays))
		in.create(smallCluster(name, 0))
		headOf("old")
		headOf(name)
		delays = append(delays, time.Since(back))
	}
	b.ReportMetric(slices.Max(delays).Seconds(), "worst-s")
}
