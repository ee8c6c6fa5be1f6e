package lifecycle

import (
	"cmp"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

// Observation is all that a decision rests on. Most fields cost a request, and are filled only when the matching
// predicate in needs.go says so.
type Observation struct {
	Config *config.Config
	Now    time.Time
	Job    *rayv1.RayJob
	// Faults says why the spec is invalid, or is empty.
	Faults   string
	Takeover takeover.Job
	// Record is that of the current attempt. It is nil until the attempt is about to be submitted, and for a sidecar,
	// whose cluster records its head. Earlier is that of an attempt before.
	Record, Earlier *Record
	// Mode is the one in which the attempt began. An edit applies from the next attempt.
	Mode rayv1.SubmissionMode

	// Cluster is the attempt's cluster, or nil. Once anything may have been submitted, nil is certain.
	Cluster *rayv1.RayCluster
	// OwnCluster is the cluster of the attempt's name if the job owns it, even if it is not the one on record.
	OwnCluster *rayv1.RayCluster
	// StrayClusters belong to the job, and to none of its attempts.
	StrayClusters []*rayv1.RayCluster
	// RestoredCluster names a cluster that was made for this job under an earlier UID, or is empty.
	RestoredCluster string
	// clusterWasReplaced means that the recorded cluster has gone before anything was submitted to it.
	clusterWasReplaced bool
	// headOutlivesCluster means that the recorded cluster was deleted without its pods, and the job's head runs on.
	// successor is then the cluster of the same name that has that head now, if there is one.
	headOutlivesCluster bool
	successor           types.UID
	// PodsRemain means that pods of the attempt's deleted cluster still hold resources.
	PodsRemain bool

	// Head is the cluster's head as the cache shows it, or nil.
	Head *corev1.Pod
	// RecordedHead is the pod with the name of the head that the job was submitted to, or nil.
	RecordedHead *corev1.Pod
	// LostHead is what the cluster has recorded about its last head to fail.
	LostHead podstate.LostHead
	// Mishaps is what the cluster has recorded about its pods, and Pods are those pods. Both explain a failure.
	Mishaps podstate.Mishaps
	Pods    []*corev1.Pod
	// Workers are read, from the cache, only before a submission to a head that has just recovered.
	Workers []*corev1.Pod
	// LivingNodes has the addresses of Ray's nodes. It is empty if Ray has not told them.
	LivingNodes []string
	// Session is that of Head. It is set only if the same run of that head was ready both before and after Ray told it.
	Session *string

	// Submitter is the attempt's, and SubmitterJob any Job of that name that the RayJob owns.
	Submitter    Submitter
	SubmitterJob *batchv1.Job
	// SubmitterGone means that, before Ray was asked, neither a submitter's Job nor a running pod of one was left.
	SubmitterGone bool
	// SubmitterTrouble is what keeps the submitter's newest pod from working.
	SubmitterTrouble obstacle.Obstacle

	// Ray is the answer about the attempt's job. EarlierRun is the one about the job of the Earlier record, and
	// UnderFixedID the one about spec.jobId before anything has been submitted.
	Ray, EarlierRun, UnderFixedID Answer
	// Twins are the other RayJobs that use the same id on the same cluster.
	Twins []*rayv1.RayJob

	Memory
}

// Memory is what this process has learned in the job's present phase. Losing it costs time, and never safety.
type Memory struct {
	// Commands are the submissions, stops and deletions that Ray has not taken, and WakeUps the calls of WakeJobAgent.
	Commands, WakeUps Failures
	// Accepted means that Ray has taken this process's submission, and Refusal is why it will not.
	Accepted bool
	Refusal  error
	// StopBegan is when this process first tried to stop the driver, so that an outage of the operator does not use up
	// the time for that.
	StopBegan time.Time
	// LostRecord is the annotation of the attempt's Record, if the job no longer has it.
	LostRecord string
}

// Failures is a run of calls to Ray that have failed. The zero value has none.
type Failures struct {
	timing.Streak
	// Err is the latest failure.
	Err error
}

// Outcome is what came of asking Ray about a job.
type Outcome int

const (
	// NotAsked means that there was nothing to ask, or nobody.
	NotAsked Outcome = iota
	// BackingOff means that Ray failed to answer a moment ago, and is not asked again yet.
	BackingOff
	// Unreachable means that no usable answer came.
	Unreachable
	// JobNotFound means that Ray itself said that it has no such job.
	JobNotFound
	// JobFound means that Ray has the job.
	JobFound
)

// Answer is what Ray said about one job.
type Answer struct {
	Outcome Outcome
	// Job is set for JobFound.
	Job dashboard.Job
	// SafeMessage is set for a job that failed. It is Ray's message, which embeds the driver's log, without secrets.
	SafeMessage string
	// Session is set for JobNotFound. It is read after the job, and a session never comes back, so if it is the
	// recorded one then the recorded head has never had the job.
	Session string
	// Outage is set for Unreachable and BackingOff.
	Outage Failures
}

func (a *Answer) isMissing() bool { return a.Outcome == Unreachable || a.Outcome == BackingOff }

func (a *Answer) hasVerdict() bool { return a.Outcome == JobFound && a.Job.Status.Terminal() }

// NewObservation returns what the job itself tells.
func NewObservation(cfg *config.Config, job *rayv1.RayJob, memory Memory) *Observation {
	o := &Observation{Config: cfg, Job: job, Mode: job.Spec.Mode(), Takeover: takeover.OfJob(job, nil), Memory: memory}
	o.Record, o.Earlier = recordsIn(cmp.Or(job.Annotations[RecordAnnotation], memory.LostRecord), job)
	if o.Record != nil {
		o.Mode = o.Record.Mode
	}
	return o
}

// IsItsCluster tells the attempt's cluster, which may be nil, from a successor of the same name.
func (o *Observation) IsItsCluster(cluster *rayv1.RayCluster) bool {
	if cluster == nil {
		return false
	}
	return o.Record == nil || o.Record.Cluster == cluster.UID || o.headOutlivesCluster && o.successor == cluster.UID
}

// NoteRecordedHead takes the pod of the recorded head's name, and the cluster that has taken the recorded one's name.
// Either may be nil.
func (o *Observation) NoteRecordedHead(head *corev1.Pod, cluster *rayv1.RayCluster) {
	if isDeleted(o.Record.Head, head) {
		return
	}
	isAdopted := cluster != nil && metav1.IsControlledBy(head, cluster)
	if o.headOutlivesCluster = isAdopted || metav1.GetControllerOfNoCopy(head) == nil; cluster != nil {
		o.successor = cluster.UID
	}
}

// SetCluster takes the cluster that has the attempt's name, or nil.
func (o *Observation) SetCluster(cluster *rayv1.RayCluster) {
	if cluster != nil && metav1.IsControlledBy(cluster, o.Job) {
		o.OwnCluster, o.Takeover = cluster, takeover.OfJob(o.Job, cluster)
	}
	if !o.IsItsCluster(cluster) && !o.mayBeInRay() {
		// The recorded cluster went while the job was waiting for its user, who can as well submit to the next.
		o.Record, o.clusterWasReplaced = nil, o.Record != nil
	}
	if !o.IsItsCluster(cluster) {
		return
	}
	o.Cluster, o.LostHead = cluster, podstate.LostHeadOf(cluster)
	if o.ownsCluster() {
		o.Mode = cmp.Or(rayv1.SubmissionMode(cluster.Labels[rayv1.SubmissionModeLabel]), o.Mode)
	}
}

// phase groups the states in which the same things matter.
type phase int

const (
	notStarted phase = iota
	underWay
	tearingDown
	ended
	deleting
)

func (o *Observation) phase() phase {
	if o.Job.DeletionTimestamp != nil {
		return deleting
	}
	return phaseOf(o.state())
}

func phaseOf(state rayv1.JobDeploymentStatus) phase {
	switch state {
	case rayv1.JobDeploymentInitializing, rayv1.JobDeploymentWaiting, rayv1.JobDeploymentRunning:
		return underWay
	case rayv1.JobDeploymentSuspending, rayv1.JobDeploymentRetrying:
		return tearingDown
	case rayv1.JobDeploymentComplete, rayv1.JobDeploymentFailed:
		return ended
	default:
		return notStarted
	}
}

func (o *Observation) state() rayv1.JobDeploymentStatus { return o.Job.Status.JobDeploymentStatus }

func (o *Observation) ownsCluster() bool { return o.Cluster != nil && o.Cluster == o.OwnCluster }

func (o *Observation) borrowsCluster() bool { return o.Cluster != nil && !o.ownsCluster() }

// SelectedCluster returns the name of the shared cluster that a job asks for, or "".
func SelectedCluster(job *rayv1.RayJob) string { return job.Spec.ClusterSelector[rayv1.ClusterLabel] }

// mayBeInRay reports whether the entrypoint may have been submitted.
func (o *Observation) mayBeInRay() bool {
	status := &o.Job.Status
	// A sidecar's head is held until the job's status shows its cluster.
	sidecarMayRun := o.Mode == rayv1.SidecarMode && status.RayClusterStatus.ObservedGeneration > 0
	hasBeenLaunched := o.Record != nil || status.DashboardURL != "" || sidecarMayRun
	return status.JobID != "" && hasBeenLaunched
}

// expectsAnswers is false for a head that is still starting.
func (o *Observation) expectsAnswers() bool {
	return o.state() == rayv1.JobDeploymentRunning || o.Record != nil || o.Job.Status.JobStatus != rayv1.JobStatusNew
}

// headIsUp reports whether it is worth asking a head that has never answered.
func (o *Observation) headIsUp() bool { return !o.headStartedAt().IsZero() }

// headStartedAt returns when Ray was last started in the head, or zero if it is not running.
func (o *Observation) headStartedAt() time.Time {
	if o.Head == nil {
		return time.Time{}
	}
	if ray := podstate.Ray(o.Head); ray != nil && ray.State.Running != nil {
		return ray.State.Running.StartedAt.Time
	}
	return time.Time{}
}
