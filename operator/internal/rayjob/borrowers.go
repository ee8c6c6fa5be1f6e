package rayjob

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// Borrowers knows which jobs use a cluster that they do not own, so that its events can wake them.
// A job enters itself before it reads the cluster, and so misses no event. The zero value is ready for use.
type Borrowers struct {
	mu       sync.Mutex
	clusters map[types.NamespacedName]string
	jobs     map[types.NamespacedName]map[string]bool
}

// Of returns the jobs that use a cluster, in order.
func (b *Borrowers) Of(cluster types.NamespacedName) []types.NamespacedName {
	b.mu.Lock()
	defer b.mu.Unlock()
	var keys []types.NamespacedName
	for _, name := range slices.Sorted(maps.Keys(b.jobs[cluster])) {
		keys = append(keys, types.NamespacedName{Namespace: cluster.Namespace, Name: name})
	}
	return keys
}

// note records the cluster that a job uses, or with "" that it uses none.
func (b *Borrowers) note(job types.NamespacedName, cluster string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.clusters[job] == cluster {
		return
	}
	key := types.NamespacedName{Namespace: job.Namespace, Name: b.clusters[job]}
	delete(b.clusters, job)
	if delete(b.jobs[key], job.Name); len(b.jobs[key]) == 0 {
		delete(b.jobs, key)
	}
	if cluster == "" {
		return
	}
	if b.clusters == nil {
		b.clusters, b.jobs = map[types.NamespacedName]string{}, map[types.NamespacedName]map[string]bool{}
	}
	if key.Name = cluster; b.jobs[key] == nil {
		b.jobs[key] = map[string]bool{}
	}
	b.clusters[job], b.jobs[key][job.Name] = cluster, true
}
