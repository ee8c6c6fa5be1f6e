package invariant

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
)

// cleanupAt returns when a finished job asks for one of the policies to apply, or Forever.
func (m *Monitor) cleanupAt(v *rayv1.RayJob, policies ...rayv1.DeletionPolicyType) time.Duration {
	spec, status, due := &v.Spec, &v.Status, kernel.Forever
	if !isFinal(status.JobDeploymentStatus) || status.EndTime == nil {
		return due
	}
	ask := func(policy rayv1.DeletionPolicyType, ttl int32) {
		if slices.Contains(policies, policy) {
			due = min(due, elapsed(*status.EndTime)+seconds(ttl))
		}
	}
	switch strategy := spec.DeletionStrategy; {
	case strategy != nil && m.config.Gates.RayJobDeletionPolicy:
		for _, rule := range strategy.DeletionRules {
			when := rule.Condition
			if ptr.Equal(when.JobStatus, &status.JobStatus) || ptr.Equal(when.JobDeploymentStatus, &status.JobDeploymentStatus) {
				ask(rule.Policy, when.TTLSeconds)
			}
		}
		var legacy *rayv1.DeletionPolicy
		// KubeRay's onFailure covered only what Ray had failed, and the swap must delete nothing that KubeRay kept.
		isKeptByKubeRay := m.jobs.get(v.UID).leftByKubeRay == v.Generation && status.JobStatus != rayv1.JobStatusFailed
		hasFailed := status.JobDeploymentStatus == rayv1.JobDeploymentFailed
		if hasFailed && !m.exempt(KeptByKubeRay, isKeptByKubeRay && strategy.OnFailure != nil) {
			legacy = strategy.OnFailure
		} else if status.JobStatus == rayv1.JobStatusSucceeded {
			legacy = strategy.OnSuccess
		}
		if legacy != nil && legacy.Policy != nil && len(strategy.DeletionRules) == 0 {
			ask(*legacy.Policy, spec.TTLSecondsAfterFinished)
		}
	case spec.ShutdownAfterJobFinishes && m.config.DeleteFinishedJobs:
		ask(rayv1.DeleteSelf, spec.TTLSecondsAfterFinished)
	case spec.ShutdownAfterJobFinishes:
		ask(rayv1.DeleteCluster, spec.TTLSecondsAfterFinished)
	}
	return due
}

// checkShutdown judges the operator's deletion of a job's cluster.
func (m *Monitor) checkShutdown(j *job, c *cluster) {
	latest := j.latest()
	status := &latest.Status
	state := status.JobDeploymentStatus
	if j.deleted() || status.RayClusterName != c.name() || state == rayv1.JobDeploymentRetrying {
		return
	}
	cleanupIsDue := func(v *rayv1.RayJob) bool { return m.cleanupAt(v, rayv1.DeleteCluster, rayv1.DeleteSelf) <= m.now() }
	switch {
	case state == rayv1.JobDeploymentSuspending:
		if !j.was(0, func(v *rayv1.RayJob) bool { return v.Spec.Suspend }) {
			m.failf(JustifiedDeletion, "raycluster/%s was deleted for a suspension of rayjob/%s that nobody asked for",
				c.name(), j.name())
		}
	case !j.was(m.Began(), cleanupIsDue):
		m.failf(JustifiedDeletion, "raycluster/%s was deleted while rayjob/%s is %s, and no cleanup was due",
			c.name(), j.name(), state)
	default:
		m.checkLogsWereRead(j)
	}
}

func (m *Monitor) checkLogsWereRead(j *job) {
	latest := j.latest()
	run := m.runOf(latest.Status.JobID, latest.Status.RayClusterName)
	if run == nil || !run.Ended() || latest.Status.JobStatus != run.Record.Status {
		return
	}
	m.cover(OrderedTeardown)
	hurried := j.was(j.current().began, func(v *rayv1.RayJob) bool {
		return v.Spec.Suspend || firstDeadline(&latest.Status, &v.Spec) <= m.now()
	})
	isStillPrinting := run.BeingRead() && run.Session.Head() != nil && m.submitterRuns(j)
	isInGracePeriod := m.Kernel.Now().Sub(run.Record.EndTime) < m.config.SubmitterGracePeriod
	if isStillPrinting && isInGracePeriod && !hurried {
		m.failf(OrderedTeardown, "the cluster of rayjob/%s was deleted while its submitter was still printing the log",
			j.name())
	}
}

// adopterOf returns the RayCronJob to which an orphan of an earlier one of the same name falls, or nil.
func (m *Monitor) adopterOf(j *job) *cronJob {
	if metav1.GetControllerOfNoCopy(j.latest()) != nil {
		return nil
	}
	for _, candidate := range m.cronJobs.all {
		if !candidate.gone && j.latest().Labels["ray.io/cronjob-name"] == candidate.latest().Name {
			return candidate
		}
	}
	return nil
}

func (m *Monitor) checkJobDeletion(j *job) {
	m.cover(JustifiedDeletion)
	if j.was(m.Began(), func(v *rayv1.RayJob) bool { return m.cleanupAt(v, rayv1.DeleteSelf) <= m.now() }) {
		m.checkLogsWereRead(j)
		return
	}
	owner := cmp.Or(m.cronJobs.ownerOf(j.latest()), m.adopterOf(j))
	if owner == nil || !owner.was(m.Began(), func(v *rayv1.RayCronJob) bool { return m.discards(owner, v, j) }) {
		m.failf(JustifiedDeletion, "the operator deleted rayjob/%s, which no policy asked for", j.name())
	}
}
