package invariant

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
)

// This file judges when a job is submitted.

// targetAt returns what a version of a job waits for at a time.
func targetAt(v *rayv1.RayJob, c *cluster, now time.Duration) rayv1.StartupTarget {
	policy := v.Spec.StartupPolicy
	switch {
	case c.runsSidecar() && policy == nil:
		return rayv1.WaitForHeadReady
	case policy == nil:
		return rayv1.WaitForAllWorkers
	case v.Status.StartTime != nil && now < elapsed(*v.Status.StartTime)+seconds(ptr.Deref(policy.WaitForAllSeconds, 0)):
		return rayv1.WaitForAllWorkers
	default:
		return policy.WaitFor
	}
}

// hasWorkers reports whether each group of a version has as many workers as a target asks for.
func (c *cluster) hasWorkers(v *rayv1.RayCluster, waitFor rayv1.StartupTarget, counts func(*pod) bool) bool {
	isShort := func(group rayv1.WorkerGroupSpec) bool {
		replicas, hosts := target(&v.Spec, group.GroupName)
		if waitFor == rayv1.WaitForMinReplicas {
			replicas = min(replicas, int(ptr.Deref(group.MinReplicas, 0)))
		}
		return len(c.workers(group.GroupName, counts)) < replicas*hosts
	}
	return waitFor == rayv1.WaitForHeadReady ||
		!isOn(v.Spec.Suspend) && !slices.ContainsFunc(v.Spec.WorkerGroupSpecs, isShort)
}

// hasHadItsWorkers reports whether as many workers as the job waits for have each been ready at some time.
func (m *Monitor) hasHadItsWorkers(j *job, a *attempt, c *cluster) bool {
	wasReady := func(p *pod) bool { return p.readyUntil != never }
	return j.was(a.began, func(job *rayv1.RayJob) bool {
		return c.was(0, func(v *rayv1.RayCluster) bool { return c.hasWorkers(v, targetAt(job, c, m.now()), wasReady) })
	})
}

// isReadyForItsJob reports whether a job has had all that it waits for since a while ago.
func (m *Monitor) isReadyForItsJob(j *job, c *cluster) bool {
	if j.latest().Spec.StartupPolicy == nil {
		return c.latest().Status.State == rayv1.ClusterReady
	}
	waitFor := targetAt(j.latest(), c, m.now()-patience)
	return len(c.heads((*pod).ready)) > 0 && c.hasWorkers(c.latest(), waitFor, (*pod).ready)
}

// couldHaveHeldBack reports whether the operator set a submission going when it could see the head that took it.
func (m *Monitor) couldHaveHeldBack(run *ray.Job) bool {
	j, _ := m.attemptOf(run)
	if j == nil || m.hindered >= run.Via.StartedAt {
		return false
	}
	submitter := apiserver.Find[*batchv1.Job](m.API, j.name())
	hasNewSubmitter := submitter != nil && elapsed(submitter.CreationTimestamp) > run.Via.StartedAt
	return run.By == apiserver.Operator || run.By == ray.GeneratedSubmitter && hasNewSubmitter
}

// reconnection is how long after its head's start a job waits for the workers that are older than that head.
const reconnection = time.Minute + time.Second

func (m *Monitor) workersMayBeReconnecting(c *cluster, head *ray.Node) bool {
	isOlder := func(p *pod) bool {
		worker := m.Ray.NodeOf(p.Pod)
		return worker != nil && worker.StartedAt < head.StartedAt
	}
	hasJustRecovered := c.latest().GcsBackend() != "" && m.now() < head.StartedAt+reconnection
	return hasJustRecovered && slices.ContainsFunc(c.pods.all, isOlder)
}
