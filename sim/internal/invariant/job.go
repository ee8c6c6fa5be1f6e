package invariant

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/internal/useryaml"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// job is what is known of one RayJob.
type job struct {
	history[*rayv1.RayJob]
	attempts []*attempt
	clusters []*cluster
	retries  int32
	// ignored counts the failures that each rule has ignored, by its conditions.
	ignored map[string]int32
	// succeeded means that its status has recorded a success.
	succeeded     bool
	deletedByUser bool
	// leftByKubeRay is the generation at which KubeRay left it finished, or zero.
	leftByKubeRay int64
	// endSeenByKubeRay says that it was KubeRay which recorded the end of a job in Ray.
	endSeenByKubeRay bool
	// finalizerDropped is when its user last removed the finalizer.
	finalizerDropped time.Duration
}

// attempt lasts from one start time in a job's status to the next.
type attempt struct {
	began time.Duration
	// notBefore is the earliest that the operator can have taken for its start. The stored time has no fractions.
	notBefore time.Duration
	// id and cluster are the last that the status named.
	id, cluster string
	runs        []*ray.Job
	// over is when the status left the attempt, if isOver.
	over   time.Duration
	isOver bool
}

func (j *job) name() string { return j.latest().Name }

// current is nil before the first attempt.
func (j *job) current() *attempt {
	if len(j.attempts) == 0 {
		return nil
	}
	return j.attempts[len(j.attempts)-1]
}

func isFinal(state rayv1.JobDeploymentStatus) bool {
	return state == rayv1.JobDeploymentComplete || state == rayv1.JobDeploymentFailed
}

func isUnderWay(state rayv1.JobDeploymentStatus) bool {
	return state == rayv1.JobDeploymentInitializing || state == rayv1.JobDeploymentWaiting ||
		state == rayv1.JobDeploymentRunning
}

// dropsFinalizer also covers the last finalizer of an object that is being deleted, which goes with it.
func dropsFinalizer(commit *apiserver.Commit) bool {
	if commit.Old == nil {
		return false
	}
	had := len(commit.Old.GetFinalizers())
	return commit.New == nil && had > 0 || commit.New != nil && len(commit.New.GetFinalizers()) < had
}

func (m *Monitor) jobChanged(commit *apiserver.Commit, obj *rayv1.RayJob) {
	if commit.Old == nil {
		m.jobs.add(obj.UID, &job{finalizerDropped: never})
	}
	j := m.jobs.get(obj.UID)
	j.record(commit)
	if commit.Deletes() {
		j.deletedByUser = commit.Actor == apiserver.User
		j.leaveAttempt(m.now())
	}
	if commit.Actor == apiserver.KubeRay && obj.Status.RayJobInfo.EndTime != nil {
		j.endSeenByKubeRay = true
	}
	switch {
	case commit.Actor == apiserver.KubeRay && isFinal(obj.Status.JobDeploymentStatus):
		j.leftByKubeRay = obj.Generation
	case commit.Actor == apiserver.User && dropsFinalizer(commit):
		j.finalizerDropped = m.now()
	case commit.Actor != apiserver.Operator:
	case commit.Old == nil:
		m.checkTick(j)
	case commit.Deletes():
		m.checkJobDeletion(j)
	case commit.New != nil:
		old := &commit.Old.(*rayv1.RayJob).Status
		m.checkTeardown(j, old, &obj.Status)
		m.followAttempts(j, old, &obj.Status)
		m.checkCoherence(j, &obj.Status)
		m.checkNothingIsForgotten(j, old, &obj.Status)
		m.checkVerdict(j, old, &obj.Status)
		m.checkSuspendedAttempt(j, old, &obj.Status)
	}
}

func (j *job) leaveAttempt(now time.Duration) {
	if a := j.current(); a != nil && !a.isOver {
		a.over, a.isOver = now, true
	}
}

func (m *Monitor) followAttempts(j *job, old, status *rayv1.RayJobStatus) {
	state := status.JobDeploymentStatus
	if status.StartTime != nil && !status.StartTime.Equal(old.StartTime) {
		switch {
		case j.succeeded:
			m.failf(OneRun, "rayjob/%s begins another attempt after it has succeeded", j.name())
		case isUnderWay(old.JobDeploymentStatus):
			m.failf(OneRun, "rayjob/%s begins another attempt without having ended the last", j.name())
		}
		if id := j.latest().Spec.JobID; id != "" && status.JobID != "" && status.JobID != id {
			m.failf(StartGate, "an attempt of rayjob/%s has another id than spec.jobId", j.name())
		}
		j.attempts = append(j.attempts, &attempt{began: m.now(), notBefore: m.Began()})
	}
	if a := j.current(); a != nil && isUnderWay(state) {
		a.id, a.cluster = status.JobID, status.RayClusterName
	} else {
		j.leaveAttempt(m.now())
	}
	j.succeeded = j.succeeded || status.JobStatus == rayv1.JobStatusSucceeded
	if state == rayv1.JobDeploymentRetrying && old.JobDeploymentStatus != state && !lastAttempt(status).Ignored {
		j.retries++
		if !j.was(m.horizon(), func(v *rayv1.RayJob) bool { return j.retries <= ptr.Deref(v.Spec.BackoffLimit, 0) }) {
			m.failf(OneRun, "rayjob/%s is retried %d times, which is more than its backoffLimit", j.name(), j.retries)
		}
	}
}

// rejectedByKubeRay finds a state that a takeover only reports. KubeRay never writes observedGeneration.
func rejectedByKubeRay(v *rayv1.RayJob) bool {
	return v.Status.JobDeploymentStatus == rayv1.JobDeploymentValidationFailed && v.Status.ObservedGeneration == 0
}

func (m *Monitor) checkCoherence(j *job, status *rayv1.RayJobStatus) {
	m.cover(CoherentStatus)
	state := status.JobDeploymentStatus
	unfinished := status.JobStatus == rayv1.JobStatusRunning || status.JobStatus == rayv1.JobStatusPending
	looksUnderWay := status.EndTime == nil || isTrue(status.Conditions, rayv1.ConditionRunning)
	isRejectedHere := state == rayv1.JobDeploymentValidationFailed && !j.was(0, rejectedByKubeRay)
	wantsNoCluster := isRejectedHere || state == rayv1.JobDeploymentSuspended
	isKnowinglyHeld := func(c *cluster) bool { return !c.deleted() && c.times[0] < m.horizon() && !c.inherited }
	switch {
	case state == rayv1.JobDeploymentComplete && unfinished:
		m.failf(CoherentStatus, "rayjob/%s is Complete, and also %s", j.name(), status.JobStatus)
	case state == rayv1.JobDeploymentFailed && status.JobStatus == rayv1.JobStatusSucceeded:
		m.failf(CoherentStatus, "rayjob/%s is Failed, and also SUCCEEDED", j.name())
	case isUnderWay(state) && status.Reason == rayv1.ValidationFailed:
		m.failf(CoherentStatus, "rayjob/%s is %s, and keeps the reason %s", j.name(), state, status.Reason)
	case isFinal(state) && looksUnderWay:
		m.failf(CoherentStatus, "rayjob/%s is %s, yet has no end time or says that it is running", j.name(), state)
	case wantsNoCluster && slices.ContainsFunc(j.clusters, isKnowinglyHeld):
		m.failf(CoherentStatus, "rayjob/%s is %s while it still holds a cluster", j.name(), state)
	}
}

// attemptOf returns the attempt that a submission belongs to. RayJobs that share an id differ in their entrypoints.
func (m *Monitor) attemptOf(run *ray.Job) (owner *job, latest *attempt) {
	for _, j := range slices.Backward(m.jobs.all) {
		for _, a := range slices.Backward(j.attempts) {
			if a.id != run.ID || a.cluster != run.Via.Pod.Labels[rayapi.ClusterLabel] {
				continue
			}
			// A shell may have rewritten any but plain words.
			declared := j.latest().Spec.Entrypoint
			mayBeRewritten := !plainWords.MatchString(declared) && !plainWords.MatchString(run.Entrypoint)
			if declared == run.Entrypoint || mayBeRewritten {
				return j, a
			}
			if owner == nil {
				owner, latest = j, a
			}
		}
	}
	return owner, latest
}

// stopAsked makes sure that the operator stops only the job of an attempt that is over.
func (m *Monitor) stopAsked(run *ray.Job) {
	for _, j := range m.jobs.all {
		if a := j.current(); a != nil && !a.isOver && slices.Contains(a.runs, run) {
			m.failf(JustifiedDeletion, "the operator stopped the driver of rayjob/%s, which is still under way", j.name())
		}
	}
}

// jobEnded blames the operator for a job that failed because of the moment at which it was submitted.
func (m *Monitor) jobEnded(run *ray.Job) {
	if run.Clobbered && run.By != apiserver.User {
		m.failf(TrueVerdict, "job %s was submitted so soon after another of that id that Ray failed it for the other's end",
			run.ID)
	}
	if run.Misplaced && m.couldHaveHeldBack(run) {
		m.failf(StartGate, "job %s was submitted so soon after its head had recovered that Ray could not place it", run.ID)
	}
}

func (m *Monitor) jobAccepted(run *ray.Job) {
	if run.By == apiserver.User || m.exempt(RestoredSidecar, m.isRestoredSidecar(run.Via.Pod)) {
		return
	}
	j, a := m.attemptOf(run)
	if j == nil {
		if run.By != ray.CustomSubmitter {
			m.failf(OneRun, "job %s was submitted, and no RayJob's status records that attempt", run.ID)
		}
		return
	}
	if a.runs = append(a.runs, run); run.By == ray.CustomSubmitter {
		return
	}
	m.cover(StartGate)
	if !j.was(a.began, func(v *rayv1.RayJob) bool { return declares(&v.Spec, run) }) {
		m.failf(StartGate,
			"Ray received the entrypoint %q for rayjob/%s, with an environment or metadata or command that its spec "+
				"does not declare", run.Entrypoint, j.name())
	}
	c := m.clusters.get(run.Via.Cluster)
	if c != nil && !m.hasHadItsWorkers(j, a, c) {
		m.failf(StartGate, "rayjob/%s was submitted before the workers of raycluster/%s had joined", j.name(), c.name())
	}
}

// checkIsWanted judges a child that starts work. Whatever a cache shows, its job must just now have been meant to run.
func (m *Monitor) checkIsWanted(j *job, child client.Object) {
	isMeantToRun := func(v *rayv1.RayJob) bool { return !v.Spec.Suspend && v.DeletionTimestamp == nil }
	if !j.was(m.Began(), isMeantToRun) {
		m.failf(StartGate, "%s was created for rayjob/%s, which is suspended or deleted", describe(child), j.name())
	}
}

func (c *cluster) runsSidecar() bool {
	return c.latest().Labels[rayv1.SubmissionModeLabel] == string(rayv1.SidecarMode)
}

var plainWords = regexp.MustCompile(`^[\w ./=:,@%+-]*$`)

// declares reports whether Ray received the job that a spec describes. A submitter's shell interprets the entrypoint,
// so only plain words can be compared. With a submitterPodTemplate the other settings may expand variables too.
func declares(spec *rayv1.RayJobSpec, run *ray.Job) bool {
	sameWords := slices.Equal(strings.Fields(spec.Entrypoint), strings.Fields(run.Entrypoint))
	switch {
	case run.By == apiserver.Operator && run.Entrypoint != spec.Entrypoint:
		return false
	case plainWords.MatchString(spec.Entrypoint) && !sameWords, run.CPUs != spec.EntrypointNumCpus,
		run.GPUs != spec.EntrypointNumGpus:
		return false
	case spec.SubmitterPodTemplate != nil && run.By != apiserver.Operator:
		return true
	}
	var declared, received map[string]any
	if body, err := useryaml.ToJSON(spec.RuntimeEnvYAML); err == nil {
		_ = json.Unmarshal(body, &declared)
	}
	_ = json.Unmarshal(run.RuntimeEnv, &received)
	if len(spec.ClusterSelector) > 0 && !dropAttemptNumber(received) {
		return false
	}
	var resources map[string]float64
	_ = json.Unmarshal([]byte(spec.EntrypointResources), &resources)
	return maps.Equal(resources, run.Resources) && maps.Equal(spec.Metadata, run.Metadata) &&
		maps.EqualFunc(declared, received, reflect.DeepEqual)
}

// dropAttemptNumber reports whether a runtime environment had one.
func dropAttemptNumber(runtimeEnv map[string]any) bool {
	variables, _ := runtimeEnv["env_vars"].(map[string]any)
	_, hadOne := variables["RAYKEEPER_ATTEMPT"]
	if delete(variables, "RAYKEEPER_ATTEMPT"); len(variables) == 0 {
		delete(runtimeEnv, "env_vars")
	}
	return hadOne
}

func (m *Monitor) driverStarted(run *ray.Job) {
	j, a := m.attemptOf(run)
	if j == nil || run.By == apiserver.User || run.By == ray.CustomSubmitter || m.isRestoredSidecar(run.Via.Pod) {
		return
	}
	m.cover(OneRun)
	m.checkRestoredRun(j)
	for _, other := range j.attempts {
		for _, earlier := range other.runs {
			if earlier == run || !earlier.Started {
				continue
			}
			switch {
			case other == a && slices.Contains(a.runs, run):
				m.failf(OneRun, "the entrypoint of rayjob/%s ran twice in one attempt: first under %s, and now under %s",
					j.name(), earlier.Via.Pod.Name, run.Via.Pod.Name)
			case earlier.Running() && !earlier.StopAsked && !run.StopAsked &&
				!m.exempt(CutOffDriver, m.isCutOff(earlier) || m.hasOutlastedItsPod(earlier)):
				m.failf(OneRun, "the entrypoint of rayjob/%s started while that of an earlier attempt was still running", j.name())
			}
		}
	}
}

// hasOutlastedItsPod is true of a driver whose kubelet could not hear of its pod's deletion, and has just returned.
func (m *Monitor) hasOutlastedItsPod(run *ray.Job) bool {
	c := m.clusters.get(run.Via.Cluster)
	return c != nil && m.isOverdue(c.pods.get(run.Via.Pod.UID))
}

// runOf returns what Ray has, or had, under the id that a job's status names.
func (m *Monitor) runOf(id, cluster string) *ray.Job {
	for _, run := range slices.Backward(m.Ray.Jobs()) {
		if run.ID == id && run.Via.Pod.Labels[rayapi.ClusterLabel] == cluster {
			return run
		}
	}
	return nil
}
