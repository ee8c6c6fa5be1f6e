package invariant

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

func (m *Monitor) checkJob(j *job) *Unmet {
	v := j.latest()
	if found := m.checkDrivers(j); found != nil || j.deleted() || !isManaged(v.Spec.ManagedBy) {
		return found
	}
	status, isRefused := &v.Status, isOnceInvalid(m, &j.history)
	if found := m.auditJob(j); found != nil {
		return found
	}
	if isUnderWay(status.JobDeploymentStatus) && len(v.Finalizers) == 0 {
		return unmet(Stopped, "rayjob/%s is under way without its finalizer, so deleting it would leave its driver running",
			v.Name)
	}
	for _, c := range j.clusters {
		if !c.deleted() && c.name() != status.RayClusterName {
			return unmet(NoLeaks, "rayjob/%s has left raycluster/%s behind", v.Name, c.name())
		}
	}
	switch state := status.JobDeploymentStatus; {
	case isFinal(state):
		return m.checkCleanup(j)
	case state == rayv1.JobDeploymentValidationFailed && isRefused:
		return nil
	case v.Spec.Suspend && state == rayv1.JobDeploymentSuspended:
		return m.checkSubmitterGone(j)
	case v.Spec.Suspend:
		return unmet(EditsLand, "rayjob/%s is %q although it is to be suspended", v.Name, state)
	case !isUnderWay(state):
		return unmet(JobsEnd, "rayjob/%s is stuck in the state %q", v.Name, state)
	}
	return cmp.Or(m.awaitTimer(m.nextTimer(j), func() *Unmet {
		return unmet(TimersFire, "the deadline of rayjob/%s has passed, and it is still %s",
			v.Name, status.JobDeploymentStatus)
	}), m.checkProgress(j, isRefused))
}

// nextTimer is when a job's next deadline passes, or its next cleanup falls due.
func (m *Monitor) nextTimer(j *job) time.Duration {
	v := j.latest()
	switch state := v.Status.JobDeploymentStatus; {
	case state == rayv1.JobDeploymentRunning:
		return dueAfter(&v.Status, v.Spec.ActiveDeadlineSeconds)
	case isUnderWay(state):
		return firstDeadline(&v.Status, &v.Spec)
	}
	next := kernel.Forever
	for _, policy := range []rayv1.DeletionPolicyType{rayv1.DeleteWorkers, rayv1.DeleteCluster, rayv1.DeleteSelf} {
		if due := m.cleanupAt(v, policy); due+timerSlack > m.now() {
			next = min(next, due)
		}
	}
	return next
}

// checkProgress wants an attempt that is under way to be running in Ray, or to have a reason not to be.
func (m *Monitor) checkProgress(j *job, isRefused bool) *Unmet {
	m.cover(JobsEnd)
	v := j.latest()
	status := &v.Status
	c, run := m.clusterNamed(status.RayClusterName), m.runOf(status.JobID, status.RayClusterName)
	isOnItsCluster := run != nil && c != nil && run.Via.Cluster == c.latest().UID
	if isOnItsCluster && j.follows(run) {
		switch {
		case run.Ended():
			return unmet(JobsEnd, "the job of rayjob/%s is %s in Ray, and the RayJob is still %s",
				v.Name, run.Record.Status, status.JobDeploymentStatus)
		case run.Lost && m.exempt(LostJobAgent, m.cannotLearnOfLoss(j, run)):
			// The agent may have come within reach, which the operator's next try finds.
			const longestWakeUpDelay = 5 * time.Minute
			if m.healed > 0 && m.now() < m.healed+longestWakeUpDelay+patienceWithSlowRay {
				return unmet(Pending, "the next call to the job agent of rayjob/%s", v.Name)
			}
		case run.Lost || run.Session.Head() == nil:
			return unmet(JobsEnd, "the job of rayjob/%s was lost with its node, and the RayJob is still %s",
				v.Name, status.JobDeploymentStatus)
		case status.JobStatus != run.Record.Status:
			return unmet(StatusCatchesUp, "rayjob/%s has jobStatus %q, and Ray says %s",
				v.Name, status.JobStatus, run.Record.Status)
		case run.Ending():
			return unmet(Pending, "a driver")
		}
		return nil
	}
	switch {
	case status.JobStatus != "":
		return unmet(JobsEnd, "the job of rayjob/%s has gone with its cluster, and the RayJob is still %s",
			v.Name, status.JobDeploymentStatus)
	case !isRefused && !m.submissionIsHeldUp(j, c):
		return unmet(JobsEnd, "rayjob/%s is %s, and nothing keeps it from being submitted",
			v.Name, status.JobDeploymentStatus)
	}
	return nil
}

// cannotLearnOfLoss reports whether a driver ran on a worker under a release of Ray whose recovered head may never
// notice its end, and the operator has warned of that.
func (m *Monitor) cannotLearnOfLoss(j *job, run *ray.Job) bool {
	// The spec of a job that its user has submitted does not say where the driver runs.
	mayBeOnWorker := run.Started && (!run.Node().IsHead || j.latest().Spec.Mode() == rayv1.InteractiveMode)
	return mayBeOnWorker && rayapi.IsBefore(string(m.Settings.Ray), "2.48") &&
		m.warned[warning{j.latest().UID, "FailedToReachJobAgent"}]
}

// follows reports whether a job's status reports on a job in Ray, or its current attempt has submitted that.
func (j *job) follows(run *ray.Job) bool {
	return j.latest().Status.JobStatus != "" || slices.Contains(j.current().runs, run)
}

// submissionIsHeldUp reports whether something that is not the operator keeps a job from being submitted to its
// cluster, which may be nil.
func (m *Monitor) submissionIsHeldUp(j *job, c *cluster) bool {
	v := j.latest()
	hasCluster := c != nil && !c.deleted()
	lacksSelectedCluster := !hasCluster && len(v.Spec.ClusterSelector) > 0
	clusterIsHeldUp := hasCluster && m.isHeldUp(c)
	// The workers of a service's cluster are not ready until they run a replica.
	usesServicesCluster := c != nil && c.service != nil
	awaitsItsUser := v.Spec.SubmissionMode == rayv1.InteractiveMode &&
		v.Status.JobDeploymentStatus != rayv1.JobDeploymentInitializing
	return lacksSelectedCluster || clusterIsHeldUp || usesServicesCluster || awaitsItsUser || m.submitterIsHeldUp(j)
}

func (m *Monitor) submitterPods(j *job) []*corev1.Pod {
	batch := apiserver.Find[*batchv1.Job](m.API, j.name())
	if batch == nil || m.jobs.ownerOf(batch) != j {
		return nil
	}
	return slices.DeleteFunc(apiserver.Labelled[*corev1.Pod](m.API, batchv1.ControllerUidLabel, string(batch.UID)),
		rayapi.HasEnded)
}

// submitterRuns reports whether the job's own submitter, a sidecar or a Job that has not ended, is still at work.
func (m *Monitor) submitterRuns(j *job) bool {
	if c := m.clusterNamed(j.latest().Status.RayClusterName); c != nil && c.runsSidecar() {
		runsIt := func(head *pod) bool { return containerStatus(head.Pod, rayapi.SubmitterContainer).State.Running != nil }
		return len(c.heads(runsIt)) > 0
	}
	return slices.ContainsFunc(m.submitterPods(j), rayapi.IsActive)
}

func (m *Monitor) submitterIsHeldUp(j *job) bool {
	batch := apiserver.Find[*batchv1.Job](m.API, j.name())
	if batch == nil {
		return m.invalid[j.name()] > 0
	}
	found := obstacles{lasting: m.jobs.ownerOf(batch) != j || m.API.QuotaIsFull()}
	for _, pod := range m.submitterPods(j) {
		m.addPodObstacles(&found, pod)
		template := j.latest().Spec.SubmitterPodTemplate
		found.add(template != nil && len(template.Spec.Containers) > 0 && len(template.Spec.Containers[0].Command) > 0)
	}
	return found.lasting
}

func (m *Monitor) checkSubmitterGone(j *job) *Unmet {
	m.cover(NoLeaks)
	if left := m.submitterPods(j); len(left) > 0 && !m.exempt(HeldByTakeover, j.isAsKubeRayLeftIt()) {
		return unmet(NoLeaks, "rayjob/%s is %s, and its submitter %s is still there",
			j.name(), j.latest().Status.JobDeploymentStatus, left[0].Name)
	}
	return nil
}

func (m *Monitor) checkCleanup(j *job) *Unmet {
	v := j.latest()
	overdue := func(policy rayv1.DeletionPolicyType, left string) *Unmet {
		return m.awaitTimer(m.cleanupAt(v, policy), func() *Unmet {
			return unmet(NoLeaks, "rayjob/%s is %s and %s is due, yet %s is still there",
				v.Name, v.Status.JobDeploymentStatus, policy, left)
		})
	}
	found := m.checkSubmitterGone(j)
	if len(v.Spec.ClusterSelector) > 0 && len(j.clusters) == 0 {
		return found
	}
	found = firstOf(found, overdue(rayv1.DeleteSelf, "the RayJob"))
	for _, c := range j.clusters {
		if c.deleted() {
			continue
		}
		found = firstOf(found, overdue(rayv1.DeleteCluster, "its cluster"))
		workers := c.podsWhere(func(p *pod) bool { return p.notDeleted() && rayapi.IsWorker(p.Pod) })
		if len(workers) > 0 && c.mayLoseItsWorkers() {
			found = firstOf(found, overdue(rayv1.DeleteWorkers, "pod "+workers[0].Name))
		}
	}
	return found
}

// wentUnguarded reports whether its user deleted a job before the finalizer that they had removed was back. The
// operator then never hears of the job again.
func (j *job) wentUnguarded() bool {
	if !j.gone || j.finalizerDropped == never {
		return false
	}
	if last := j.latest(); last.DeletionTimestamp != nil {
		return j.finalizerDropped >= elapsed(*last.DeletionTimestamp)
	}
	return len(j.latest().Finalizers) == 0
}

// orphanedItsSubmitter reports whether a run was submitted by a pod that the user had kept when deleting its job.
func (j *job) orphanedItsSubmitter(run *ray.Job) bool {
	isOrphaning := func(v *rayv1.RayJob) bool { return slices.Contains(v.Finalizers, metav1.FinalizerOrphanDependents) }
	lastSeen := kernel.Epoch.Add(j.times[len(j.times)-1])
	hadSubmitter := j.latest().Spec.Mode() == rayv1.SidecarMode || j.latest().Spec.Mode() == rayv1.K8sJobMode
	return j.gone && j.was(0, isOrphaning) && hadSubmitter && run.Record.StartTime.After(lastSeen)
}

// checkDrivers wants no entrypoint running for an attempt that is over, unless Ray could not be told.
func (m *Monitor) checkDrivers(j *job) *Unmet {
	for _, a := range j.attempts {
		if !a.isOver {
			continue
		}
		m.cover(Stopped)
		for _, run := range a.runs {
			owner, latest := m.attemptOf(run)
			isAbandoned := run.Running() && owner == j && latest.isOver
			if isAbandoned && !m.exempt(DeletedWithoutFinalizer, j.wentUnguarded()) &&
				!m.exempt(RayOutOfReach, m.gaveUpStopping(j, a)) && !m.exempt(HeldByTakeover, j.isAsKubeRayLeftIt()) &&
				!m.exempt(Orphaned, m.runsOnOrphans(run) || j.orphanedItsSubmitter(run)) {
				return unmet(Stopped, "the entrypoint of rayjob/%s is still running, although that attempt is over", j.name())
			}
		}
	}
	return nil
}

// gaveUpStopping reports whether an attempt's Ray was out of reach after its end, and the operator has admitted that.
// The way to Ray also leads through the API server, which has the cluster's address and its token.
func (m *Monitor) gaveUpStopping(j *job, a *attempt) bool {
	stopped := conditionOf(j.latest().Status.Conditions, rayv1.ConditionDriverStopped)
	admitted := j.gone || m.warned[warning{j.latest().UID, "FailedToStopRayJob"}] ||
		stopped.Reason == string(rayv1.ReasonStopUnconfirmed)
	c := m.clusterNamed(a.cluster)
	if c == nil {
		return false
	}
	failed, hasFailed := m.rayFailed[headService(c.latest())]
	rayWasSilent := hasFailed && failed >= a.over
	if !admitted {
		// An invalid cluster does not get a deleted head Service back, so trying cannot succeed.
		hasNoAddress := m.isInvalid(c.latest()) && apiserver.Find[*corev1.Service](m.API, headService(c.latest())) == nil
		return hasNoAddress && rayWasSilent && stopped.Reason == string(rayv1.ReasonStopping)
	}
	return rayWasSilent || m.apiFailed >= a.over
}

// timersOf lists the times at which a version of a job asks for something to happen.
func (m *Monitor) timersOf(v *rayv1.RayJob) []time.Duration {
	if isUnderWay(v.Status.JobDeploymentStatus) {
		timers := []time.Duration{dueAfter(&v.Status, v.Spec.ActiveDeadlineSeconds), firstDeadline(&v.Status, &v.Spec)}
		for _, rule := range rulesOf(&v.Spec) {
			if held := v.Status.HeldUp; held != nil && rule.AfterSeconds != nil {
				timers = append(timers, elapsed(held.Since)+seconds(*rule.AfterSeconds))
			}
		}
		return timers
	}
	submitterEnds := kernel.Forever
	if v.Status.EndTime != nil {
		submitterEnds = elapsed(*v.Status.EndTime) + submitterLeeway
	}
	return []time.Duration{
		submitterEnds, m.cleanupAt(v, rayv1.DeleteWorkers),
		m.cleanupAt(v, rayv1.DeleteCluster), m.cleanupAt(v, rayv1.DeleteSelf),
	}
}
