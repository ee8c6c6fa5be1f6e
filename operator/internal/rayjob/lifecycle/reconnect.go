package lifecycle

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

// Ray asks a node at random to place a job's driver on the head. A worker that has outlived the last head, and has yet
// to reconnect, answers that there is no such head, and Ray fails the job for good. Neither Ray nor the worker's probes
// tell when it has reconnected, so this file holds a submission back for the time that this can take.

// reconnectDelay is how long a worker may keep the old address of the head's Service: 30 s in the cache of CoreDNS,
// and then 30 s until gRPC resolves the name again.
const reconnectDelay = time.Minute

// NeedsWorkers reports whether the job may be submitted now, to a head that has only just recovered Ray's state.
func (o *Observation) NeedsWorkers() bool {
	rayMayLackJob := o.Ray.Outcome == JobNotFound || o.IsAboutToSubmit()
	maySubmit := o.phase() == underWay && o.Submitter.State == SubmitterAbsent && rayMayLackJob
	return maySubmit && o.Cluster != nil && o.survivesHead() && o.Now.Before(o.reconnectedAt()) && !o.headIsTheFirst()
}

// reconnectedAt is long past if no head runs.
func (o *Observation) reconnectedAt() time.Time {
	return timing.After(o.headStartedAt(), reconnectDelay)
}

// awaitsReconnection reports whether the submission has to wait, and says so.
func (d *decision) awaitsReconnection() bool {
	if !slices.ContainsFunc(d.Workers, d.predatesHead) || d.reached(d.reconnectedAt()) {
		return false
	}
	d.wait(rayv1.ReasonWorkersReconnecting, "head pod %s is new, and its workers have until %s to reconnect",
		d.Head.Name, obstacle.Time(d.reconnectedAt()))
	return true
}

func (o *Observation) predatesHead(worker *corev1.Pod) bool {
	ray := podstate.Ray(worker)
	return ray != nil && ray.State.Running != nil && ray.State.Running.StartedAt.Time.Before(o.headStartedAt())
}
