package lifecycle

import (
	"cmp"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// The predicates in this file tell the observer which reads a decision will depend on. Each looks only at what has
// been read before it, in the order of this file. A finished job that holds nothing needs no request at all.

// ClusterName returns the name of the cluster to read, or "".
func (o *Observation) ClusterName() string {
	if o.mayLeaveEarlierRun() {
		return SelectedCluster(o.Job)
	}
	return o.Job.Status.RayClusterName
}

// FollowsCluster reports whether events about the attempt's cluster concern the job.
func (o *Observation) FollowsCluster() bool {
	return o.phase() != ended || o.mayHaveLeftDriver()
}

// NeedsLiveCluster reports whether the API server has to confirm that the attempt's cluster does not exist.
func (o *Observation) NeedsLiveCluster() bool {
	switch o.phase() {
	case underWay, deleting:
		return o.mayBeInRay() || o.Record != nil || o.mayLeaveEarlierRun()
	case tearingDown:
		// A cluster that was created a moment ago is not in the cache.
		return o.mayBeInRay() || o.ClusterName() != SelectedCluster(o.Job)
	case ended:
		return SelectedCluster(o.Job) != "" && o.mayHaveLeftDriver()
	default:
		return false
	}
}

// HeadName returns the name of the head pod to read, or "".
func (o *Observation) HeadName() string {
	if o.Cluster == nil || !o.FollowsCluster() {
		return ""
	}
	only, _ := podstate.OnlyHead(o.Cluster)
	return cmp.Or(only.Name, o.Cluster.Status.Head.PodName)
}

// NeedsSubmitterJob reports whether the cache is to be asked for the submitter's Job.
func (o *Observation) NeedsSubmitterJob() bool {
	return o.Mode == rayv1.K8sJobMode || o.phase() == ended
}

// NeedsSubmitterGone reports whether the API server has to confirm that nothing can submit any more.
func (o *Observation) NeedsSubmitterGone() bool {
	removesSubmitter := o.phase() == tearingDown || o.stopsDriverForDeletion()
	return removesSubmitter && o.mayHaveSubmitterJob()
}

// NeedsLiveSubmitter reports whether the API server has to confirm that the attempt has no submitter. It is asked
// before Ray is, and again afterwards.
func (o *Observation) NeedsLiveSubmitter() bool {
	if o.Submitter.State != SubmitterAbsent || o.Cluster == nil || !o.mayBeInRay() {
		return false
	}
	hasEnded := o.Job.Status.JobStatus.Terminal() || o.Ray.hasVerdict()
	awaitsLogs := o.phase() == underWay && hasEnded
	return awaitsLogs || o.stopsAbandonedDriver()
}

// NeedsRay reports whether Ray is to be asked about the attempt's job.
func (o *Observation) NeedsRay() bool {
	mayAnswer := o.expectsAnswers() || o.headIsUp()
	return o.followsJob() && o.Cluster != nil && mayAnswer
}

// followsJob reports whether it still matters what becomes of the attempt's job.
func (o *Observation) followsJob() bool {
	if !o.mayBeInRay() || hasRaysVerdict(&o.Job.Status) {
		return false
	}
	switch o.phase() {
	case underWay:
		return true
	case tearingDown:
		maySucceedYet := o.state() == rayv1.JobDeploymentSuspending && o.Cluster != nil && o.Cluster.DeletionTimestamp == nil
		return maySucceedYet || o.borrowsCluster()
	default:
		return o.stopsAbandonedDriver() || o.stopsDriverForDeletion()
	}
}

// RecordedHeadName returns the name of the pod that the job was submitted to, if that is to be read.
func (o *Observation) RecordedHeadName() string {
	if !o.followsJob() || o.Cluster == nil {
		return ""
	}
	head, _ := o.recordedHead()
	return head.Name
}

// MayHaveOrphanedHead reports whether the job's shared cluster has gone, which a deletion that orphans leaves the head
// to outlive. It takes the cluster of that name, or nil.
func (o *Observation) MayHaveOrphanedHead(cluster *rayv1.RayCluster) bool {
	return o.Record != nil && SelectedCluster(o.Job) != "" && !o.IsItsCluster(cluster) && o.NeedsLiveCluster()
}

// NeedsLiveRecordedHead reports whether a conclusion would rest on the cache's word about the recorded head.
func (o *Observation) NeedsLiveRecordedHead() bool {
	if o.RecordedHeadName() == "" {
		return false
	}
	looksLost := o.onlyPodCanTell() && o.fateOfRecordedHead() != ""
	return looksLost || o.failedWithoutExit()
}

// NeedsLiveLostHead reports whether the job is lost with a pod that has gone, and the cache does not show why it went.
func (o *Observation) NeedsLiveLostHead() bool {
	head := o.RecordedHeadName()
	if head == "" || o.findLoss() == "" {
		return false
	}
	recorded, _ := o.recordedHead()
	return o.LostHead.UID != recorded.UID && isDeleted(recorded, o.RecordedHead)
}

// NeedsEvidence reports whether the attempt is about to fail, so that the cluster's pods and its record of them are to
// be read. The cache may be behind in showing the very disruption that ends it, so both come from the API server.
func (o *Observation) NeedsEvidence() bool {
	if o.phase() != underWay || o.Cluster == nil {
		return false
	}
	isGivingUp := o.unreachableTooLong() && o.whyHeadIsAway() != ""
	return o.hasFailedInRay() || o.findLoss() != "" || isGivingUp
}

func (o *Observation) hasFailedInRay() bool {
	return o.Job.Status.JobStatus == rayv1.JobStatusFailed || o.Ray.Job.Status == rayv1.JobStatusFailed
}

// NeedsSession reports whether the running head is about to be put on record.
func (o *Observation) NeedsSession() bool {
	if o.phase() != underWay || o.Mode == rayv1.SidecarMode || !podstate.RayIsUp(o.Head) {
		return false
	}
	return o.IsAboutToSubmit() || o.hasUnrecordedHead()
}

// IsAboutToSubmit reports whether an attempt that has submitted nothing has all that it needs for that.
func (o *Observation) IsAboutToSubmit() bool {
	isFirstSubmission := o.state() == rayv1.JobDeploymentInitializing && o.Record == nil && !o.mayBeInRay()
	return isFirstSubmission && o.clusterIsReady() && !o.needsAnotherName() && o.Faults == "" && !o.Job.Spec.Suspend
}

// EarlierRunID returns the id of a job from before a suspension that Ray is to be asked about, or "".
func (o *Observation) EarlierRunID() string {
	earlier := o.Earlier
	if earlier == nil || earlier.Foreign || o.Cluster == nil || earlier.Cluster != o.Cluster.UID {
		return ""
	}
	isSubmitting := o.Session != nil && o.IsAboutToSubmit()
	if isSubmitting || o.mayLeaveEarlierRun() {
		return earlier.JobID
	}
	return ""
}

// FixedID returns the id that is about to be used, if the user chose it and Ray may have had it before. That is so on a
// shared cluster, and on one that has recovered an earlier cluster's jobs from a claim or a fixed namespace in Redis.
func (o *Observation) FixedID() string {
	id := o.Job.Spec.JobID
	if o.Session == nil || !o.IsAboutToSubmit() || id != o.Job.Status.JobID {
		return ""
	}
	if o.ownsCluster() && render.FixedStore(o.Cluster) == (render.Store{}) {
		return ""
	}
	return id
}

// NeedsClusterPods reports whether only the pods of the attempt's deleted cluster can still hold up its teardown.
func (o *Observation) NeedsClusterPods() bool {
	name := o.Job.Status.RayClusterName
	hadOwnCluster := name != "" && name != SelectedCluster(o.Job)
	onlyPodsAreLeft := o.ownClusterIsGone() && o.submitterIsGone()
	return o.phase() == tearingDown && hadOwnCluster && !o.borrowsCluster() && onlyPodsAreLeft
}

// DiagnosisInterval is how long a submitter may take before its pods are looked at, and how often they are then.
const DiagnosisInterval = 15 * time.Second

// exitCheckInterval is how long a submitter may outlast Ray's verdict before its pods are looked at, and how often they
// are then. Most submitters have ended by that time, and cost no request.
const exitCheckInterval = 5 * time.Second

// NeedsSubmitterExit reports whether the submitter's Job may be active only because a sidecar keeps its pod running.
func (o *Observation) NeedsSubmitterExit() bool {
	endedAt := o.Job.Status.RayJobInfo.EndTime
	awaitsJob := o.phase() == underWay && o.Submitter.Job != nil && o.Submitter.State == SubmitterActive
	return awaitsJob && endedAt != nil && !o.Now.Before(endedAt.Add(exitCheckInterval))
}

// NeedsSubmitterTrouble reports whether the submitter has had its time, and Ray still lacks the job.
func (o *Observation) NeedsSubmitterTrouble() bool {
	job := o.Submitter.Job
	if o.phase() != underWay || job == nil || o.Ray.Outcome != JobNotFound {
		return false
	}
	return o.Submitter.Ended() || !o.Now.Before(job.CreationTimestamp.Add(DiagnosisInterval))
}
