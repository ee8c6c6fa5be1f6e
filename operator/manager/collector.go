package manager

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
)

// Go lets the heap grow to twice what is in use. Finished jobs make no garbage, so beside many of them that room
// is wasted.
const (
	usualGrowthPercent   = 100
	thriftyGrowthPercent = 20
	manyFinishedJobs     = 5_000
)

// addCollectorPacing keeps the heap close to what is in use while the caches fill, and then for as long as they hold
// many finished jobs.
func addCollectorPacing(mgr manager.Manager, caches *informers.Set) error {
	if isUsersChoice := os.Getenv("GOGC") != ""; isUsersChoice {
		return nil
	}
	debug.SetGCPercent(thriftyGrowthPercent)
	return mgr.Add(collectorPacing{caches})
}

type collectorPacing struct{ caches *informers.Set }

// NeedLeaderElection is false, because a standby has the same caches.
func (collectorPacing) NeedLeaderElection() bool { return false }

// Start is called once the caches are full.
func (p collectorPacing) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(context.Context) { debug.SetGCPercent(p.growthPercent()) }, time.Minute)
	return nil
}

func (p collectorPacing) growthPercent() int {
	finished := 0
	for job := range p.caches.All(&rayv1.RayJob{}) {
		if isFinishedJob(job) {
			finished++
		}
	}
	if finished >= manyFinishedJobs {
		return thriftyGrowthPercent
	}
	return usualGrowthPercent
}

func isFinishedJob(obj client.Object) bool {
	job, isJob := obj.(*rayv1.RayJob)
	return isJob && job.Status.JobDeploymentStatus.Final()
}
