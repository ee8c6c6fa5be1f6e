package invariant

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file finds a RayJob that should have moved on by now.

const (
	// stopBound is how long a suspension or a deletion waits for a driver that cannot be stopped.
	stopBound = 2 * time.Minute
	// pendingGrace is how long a new head is given to start a job that an earlier one had accepted.
	pendingGrace = 2 * time.Minute
	// submitterLeeway is how long the submitter of a finished job may go on.
	submitterLeeway = 30 * time.Second
)

func (m *Monitor) lateInJob(j *job) *Unmet {
	v := j.latest()
	if j.deleted() {
		return m.lateDeletion(v, stopBound)
	}
	if m.wasRefusedLately() || j.current() == nil && isOnceInvalid(m, &j.history) {
		return nil
	}
	m.cover(TimersFire)
	switch state := v.Status.JobDeploymentStatus; {
	case isFinal(state):
		return m.lateCleanup(j)
	case isUnderWay(state):
		return m.lateInAttempt(j)
	case state == rayv1.JobDeploymentSuspending, state == rayv1.JobDeploymentRetrying:
		return m.lateTeardown(j)
	case state == rayv1.JobDeploymentSuspended && v.Spec.Suspend, isOnceInvalid(m, &j.history), j.isAsKubeRayLeftIt(),
		j.was(0, rejectedByKubeRay) && state == rayv1.JobDeploymentValidationFailed:
		return nil
	default:
		return unmet(JobsEnd, "rayjob/%s stays in the state %q", v.Name, state)
	}
}

func (m *Monitor) lateInAttempt(j *job) *Unmet {
	v, f := j.latest(), m.familyOf(j.latest())
	status, c := &v.Status, m.clusterNamed(v.Status.RayClusterName)
	silentSince := status.JobStatusCheckFailureStartTime
	switch {
	case v.Spec.Suspend:
		return unmet(EditsLand, "rayjob/%s is %s although it is to be suspended", v.Name, status.JobDeploymentStatus)
	case m.isPast(min(m.nextTimer(j), m.holdEnds(j)), f):
		return unmet(
			TimersFire,
			"the deadline of rayjob/%s has passed, and it is still %s",
			v.Name,
			status.JobDeploymentStatus,
		)
	case silentSince != nil && m.isPast(max(elapsed(*silentSince), m.hindered)+m.config.JobCheckTimeout, f) &&
		c != nil && !m.hasHeadOnLostNode(c) && !isSuspended(&c.latest().Spec):
		return unmet(TimersFire, "Ray has been silent for longer than the check timeout, and rayjob/%s goes on", v.Name)
	case c == nil || c.deleted():
		return m.lateCluster(j, c)
	}
	head, run := m.Ray.Head(c.latest().UID), m.runOf(status.JobID, status.RayClusterName)
	if !head.Answers() || m.isRaySlow(f) || len(c.heads((*pod).ready)) == 0 && !c.runsSidecar() {
		return nil
	}
	if run != nil && slices.Contains(j.current().runs, run) {
		return m.lateVerdict(j, run, head)
	}
	hasSubmitter := c.runsSidecar() || apiserver.Find[*batchv1.Job](m.API, v.Name) != nil && len(j.attempts) == 1
	if run == nil && hasSubmitter && !m.submitterMayPrint(j, head) {
		return unmet(JobsEnd, "the submitter of rayjob/%s has given up, and the RayJob goes on", v.Name)
	}
	isSubmittable := status.JobDeploymentStatus == rayv1.JobDeploymentInitializing && m.isReadyForItsJob(j, c) &&
		!m.workersMayBeReconnecting(c, head)
	if isSubmittable && v.Spec.JobID == "" && !isOnceInvalid(m, &j.history) && len(j.attempts) == 1 {
		return unmet(JobsEnd, "rayjob/%s has not been submitted to raycluster/%s, which is ready", v.Name, c.name())
	}
	return nil
}

// lateCluster is for a job whose cluster, which may be nil, does not exist or is being deleted.
func (m *Monitor) lateCluster(j *job, c *cluster) *Unmet {
	v := j.latest()
	switch {
	case c != nil && !c.gone:
		return nil
	case v.Status.JobStatus != "":
		return unmet(JobsEnd, "the cluster of rayjob/%s has gone, and it is still %s", v.Name, v.Status.JobDeploymentStatus)
	case len(v.Spec.ClusterSelector) == 0 && !isOnceInvalid(m, &j.history) && !m.awaitsStorage(v):
		return unmet(JobsEnd, "rayjob/%s has no cluster", v.Name)
	}
	return nil
}

// awaitsStorage reports whether a job's next cluster would share its storage with one that has not gone.
func (m *Monitor) awaitsStorage(v *rayv1.RayJob) bool {
	// No watch tells a job of a deleted cluster's pods, so it looks for them at intervals.
	const recheck = 5 * time.Second
	mayWrite := func(head *pod) bool { return head.gone > m.now()-recheck }
	isEarlier := func(c *cluster) bool {
		return c.latest().Labels["ray.io/originated-from-cr-name"] == v.Name && (!c.gone || len(c.heads(mayWrite)) > 0)
	}
	return namesItsStorage(v.Spec.RayClusterSpec, v.Annotations) && slices.ContainsFunc(m.clusters.all, isEarlier)
}

// lateVerdict is for a job whose run is on a Ray that answers.
func (m *Monitor) lateVerdict(j *job, run *ray.Job, head *ray.Node) *Unmet {
	v, f := j.latest(), m.familyOf(j.latest())
	switch {
	case v.Status.JobStatusCheckFailureStartTime != nil:
		return unmet(StatusCatchesUp, "Ray answers, and rayjob/%s says that it does not", v.Name)
	case run.Session != head.Session && !v.Status.JobStatus.Terminal():
		return unmet(JobsEnd, "the job of rayjob/%s was lost with its head, and the RayJob goes on", v.Name)
	case run.Ended() && !v.Status.JobStatus.Terminal():
		return unmet(JobsEnd, "the job of rayjob/%s is %s in Ray, and the RayJob has not noticed", v.Name, run.Record.Status)
	case run.Session == head.Session && v.Status.JobStatus != run.Record.Status:
		return unmet(
			StatusCatchesUp,
			"rayjob/%s has jobStatus %q, and Ray says %s",
			v.Name,
			v.Status.JobStatus,
			run.Record.Status,
		)
	case run.Lost && !run.Started && !run.Ended() && run.Via != head &&
		m.isPast(m.lastActivity(f)+pendingGrace, f):
		return unmet(TimersFire, "the job of rayjob/%s was PENDING when its head was lost, and the RayJob goes on", v.Name)
	case !run.Ended(), m.mayAwaitEvidence(m.clusters.get(head.Cluster), run):
		return nil
	case !m.submitterMayPrint(j, head) || m.isPast(elapsed(*cmp.Or(v.Status.RayJobInfo.EndTime, v.Status.StartTime))+
		m.config.SubmitterGracePeriod, f):
		return unmet(
			TimersFire,
			"the job of rayjob/%s is %s, and its submitter is no reason to wait",
			v.Name,
			run.Record.Status,
		)
	}
	return nil
}

// submitterMayPrint reports whether a job has a submitter that has not ended for good.
func (m *Monitor) submitterMayPrint(j *job, head *ray.Node) bool {
	if c := m.clusters.get(head.Cluster); c.runsSidecar() {
		sidecar := containerStatus(c.pods.get(head.Pod.UID).Pod, rayapi.SubmitterContainer)
		exit := cmp.Or(sidecar.State.Terminated, sidecar.LastTerminationState.Terminated)
		isRestarted := m.config.Gates.SidecarSubmitterRestart && exit != nil && exit.ExitCode != 0 && sidecar.RestartCount < 2
		return sidecar.State.Running != nil || exit == nil || isRestarted
	}
	batch := apiserver.Find[*batchv1.Job](m.API, j.name())
	return batch != nil && !hasCondition(batch, batchv1.JobComplete, batchv1.JobFailed)
}

func (m *Monitor) lateTeardown(j *job) *Unmet {
	v, f := j.latest(), m.familyOf(j.latest())
	due, c := max(j.current().over, m.hindered), m.clusterNamed(v.Status.RayClusterName)
	if c != nil && c.job != j {
		due += stopBound
	} else if c != nil {
		holds := func(p *pod) bool {
			return p.exists() && (p.DeletionTimestamp == nil || !m.isPast(elapsed(*p.DeletionTimestamp), f))
		}
		// A cluster that its user deleted has been made again under the same name.
		hasPods := func(other *cluster) bool {
			return other.name() == c.name() && slices.ContainsFunc(other.pods.all, holds)
		}
		if !c.deleted() {
			return unmet(NoLeaks, "rayjob/%s is %s, and has not deleted its cluster", v.Name, v.Status.JobDeploymentStatus)
		} else if !c.gone || slices.ContainsFunc(m.clusters.all, hasPods) {
			return nil
		}
	}
	if v.Status.JobDeploymentStatus == rayv1.JobDeploymentRetrying && !v.Spec.Suspend {
		due += retryDelay(&v.Status)
	}
	hasSubmitterPods := len(apiserver.Labelled[*corev1.Pod](m.API, batchv1.JobNameLabel, v.Name)) > 0
	if m.isPast(due, f) && !hasSubmitterPods {
		return unmet(
			TimersFire,
			"nothing is left to wait for, and rayjob/%s is still %s",
			v.Name,
			v.Status.JobDeploymentStatus,
		)
	}
	return nil
}

func (m *Monitor) lateCleanup(j *job) *Unmet {
	v, f := j.latest(), m.familyOf(j.latest())
	if !j.isAsKubeRayLeftIt() && v.Status.EndTime != nil && m.isPast(elapsed(*v.Status.EndTime)+submitterLeeway, f) {
		left := slices.DeleteFunc(m.submitterPods(j), func(p *corev1.Pod) bool { return !rayapi.IsActive(p) })
		if len(left) > 0 {
			return unmet(NoLeaks, "rayjob/%s has ended, and its submitter %s runs on", v.Name, left[0].Name)
		}
	}
	c := m.clusterNamed(v.Status.RayClusterName)
	if c == nil {
		return nil
	}
	if a := j.current(); a != nil && !c.deleted() && m.isPolled(c) && j.leftByKubeRay == 0 {
		isForgotten := func(run *ray.Job) bool {
			isUnasked := run.Running() && !run.StopAsked && run.Session.Head().Answers()
			return isUnasked && !m.exempt(Orphaned, m.runsOnOrphans(run))
		}
		if slices.ContainsFunc(a.runs, isForgotten) && !m.warned[warning{v.UID, "FailedToStopRayJob"}] {
			return unmet(
				Stopped,
				"rayjob/%s has ended, and its entrypoint is still running without having been asked to stop",
				v.Name,
			)
		}
	}
	if c.job != j {
		return nil
	}
	isStillThere := map[rayv1.DeletionPolicyType]bool{
		rayv1.DeleteSelf: true, rayv1.DeleteCluster: !c.deleted(),
		rayv1.DeleteWorkers: !c.deleted() && c.mayLoseItsWorkers() && slices.ContainsFunc(c.latest().Spec.WorkerGroupSpecs,
			func(group rayv1.WorkerGroupSpec) bool { return !isOn(group.Suspend) }),
	}
	for _, policy := range []rayv1.DeletionPolicyType{rayv1.DeleteSelf, rayv1.DeleteCluster, rayv1.DeleteWorkers} {
		if isStillThere[policy] && m.isPast(m.cleanupAt(v, policy), f) {
			return unmet(NoLeaks, "%s is due for rayjob/%s, and has not been applied", policy, v.Name)
		}
	}
	return nil
}

// checkWorkersSuspended judges the operator's edit to a job's cluster, for which DeleteWorkers is the only cause.
func (m *Monitor) checkWorkersSuspended(j *job, c *cluster) {
	if !j.was(m.horizon(), func(v *rayv1.RayJob) bool { return m.cleanupAt(v, rayv1.DeleteWorkers) <= m.now() }) ||
		!c.mayLoseItsWorkers() {
		m.failf(JustifiedDeletion, "the operator edited raycluster/%s, and DeleteWorkers was not due", c.name())
	}
}
