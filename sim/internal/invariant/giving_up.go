package invariant

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// A warning excuses what the operator leaves behind. This file makes sure that it does not give up too early.

// patientStopBound is how long the operator tries to stop the driver of a job that it has failed.
const patientStopBound = 30 * time.Minute

// checkGivingUp judges a warning, by its reason.
func (m *Monitor) checkGivingUp(regarding client.Object, reason string) {
	var isEarly bool
	switch c, j := m.clusters.get(regarding.GetUID()), m.jobs.get(regarding.GetUID()); {
	case c != nil && reason == "ForceDeletedStuckCluster":
		v := c.latest()
		// An operator that starts after the time has run out still gives the cleanup a chance.
		const chance = time.Minute
		hasTime := m.now() < max(elapsed(*v.DeletionTimestamp)+cleanupTimeout(v), m.started+min(cleanupTimeout(v), chance))
		isEarly = hasTime && m.promised(v).UsesRedis() && m.config.RedisCleanup && !c.cleanupFailed &&
			!m.hasFailedCleanupPod(c)
	case j != nil && reason == "FailedToStopRayJob" && j.current() != nil:
		bound := stopBound
		if isFinal(j.latest().Status.JobDeploymentStatus) && !j.deleted() {
			bound = patientStopBound
		}
		// Nothing leads to the pods that a deleted cluster has orphaned.
		hasGone := func(c *cluster) bool { return c.gone && c.name() == j.latest().Status.RayClusterName }
		isEarly = m.now() < j.current().over+bound-time.Second && !slices.ContainsFunc(m.clusters.all, hasGone)
	}
	if isEarly {
		m.failf(TimersFire, "the operator gives up on %s with %s before its time has run out", describe(regarding), reason)
	}
}

// hasFailedCleanupPod finds a cleanup that has failed beside a mesh's proxy, which keeps its Job from saying so.
func (m *Monitor) hasFailedCleanupPod(c *cluster) bool {
	return slices.ContainsFunc(apiserver.All[*corev1.Pod](m.API), func(pod *corev1.Pod) bool {
		hasFailed := func(s corev1.ContainerStatus) bool {
			return s.State.Terminated != nil && s.State.Terminated.ExitCode != 0
		}
		// The Job's name is cut short if the cluster's is long, so it is known by its owner.
		batch := apiserver.Find[*batchv1.Job](m.API, pod.Labels[batchv1.JobNameLabel])
		return batch != nil && m.clusters.ownerOf(batch) == c &&
			slices.ContainsFunc(pod.Status.ContainerStatuses, hasFailed)
	})
}

// batchJobChanged notes a cleanup that has failed, and wants a submitter to get its time to print the log.
func (m *Monitor) batchJobChanged(commit *apiserver.Commit, batch *batchv1.Job) {
	if c := m.clusters.ownerOf(batch); c != nil && hasCondition(batch, batchv1.JobFailed, batchv1.JobFailureTarget) {
		c.cleanupFailed = true
	}
	j := m.jobs.ownerOf(batch)
	if j == nil || commit.Actor != apiserver.Operator || !editsSpec(commit) || m.witness != nil {
		return
	}
	status := &j.latest().Status
	if status.EndTime == nil || status.JobStatus != "" && m.now() < elapsed(*status.EndTime)+submitterLeeway {
		m.failf(OrderedTeardown, "the submitter of rayjob/%s was ended before it had had its time", j.name())
	}
}

func hasCondition(batch *batchv1.Job, types ...batchv1.JobConditionType) bool {
	return slices.ContainsFunc(batch.Status.Conditions, func(condition batchv1.JobCondition) bool {
		return condition.Status == corev1.ConditionTrue && slices.Contains(types, condition.Type)
	})
}

// checkServiceGoes wants a deleted service to wait for its clusters, whose keys a successor would meet in Redis.
func (m *Monitor) checkServiceGoes(s *service) {
	v := s.latest()
	isAwaited := func(c *cluster) bool {
		return !c.gone && metav1.IsControlledBy(c.latest(), v) && c.times[0] < m.Began()
	}
	hasTime := m.now() < elapsed(*v.DeletionTimestamp)+serviceDeletionBound
	if hasTime && m.witness == nil && slices.ContainsFunc(s.clusters, isAwaited) {
		m.failf(OrderedTeardown, "rayservice/%s goes before its clusters have", v.Name)
	}
}

// checkSubmissionFailure wants a job with a submitter to be failed for want of a submission only once that has ended.
func (m *Monitor) checkSubmissionFailure(j *job, status *rayv1.RayJobStatus) {
	c := m.clusterNamed(status.RayClusterName)
	if status.Reason != rayv1.SubmissionFailed || c == nil || c.job != j || !rayapi.HasSubmitter(j.latest()) {
		return
	}
	batch := apiserver.Find[*batchv1.Job](m.API, j.name())
	hasExited := func(container corev1.ContainerStatus) bool { return container.State.Terminated != nil }
	// Kubernetes starts no further submitter while a mesh's proxy keeps the pod of one that has exited running.
	isKeptByProxy := func(p *corev1.Pod) bool {
		isRunning := metav1.IsControlledBy(p, batch) && p.Status.Phase == corev1.PodRunning && p.DeletionTimestamp == nil
		return isRunning && slices.ContainsFunc(p.Status.ContainerStatuses, hasExited)
	}
	if batch != nil && !hasCondition(batch, batchv1.JobComplete, batchv1.JobFailed, batchv1.JobFailureTarget) &&
		!slices.ContainsFunc(apiserver.All[*corev1.Pod](m.API), isKeptByProxy) {
		m.failf(TrueVerdict, "rayjob/%s fails with SubmissionFailed while its submitter may still succeed", j.name())
	}
}
