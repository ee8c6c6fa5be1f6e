package lifecycle

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
)

// submitterLeeway lets the submitter of an ended job exit by itself, which keeps its pod and so the log.
const submitterLeeway = 30 * time.Second

// cleanUp decides about a job that is Complete or Failed.
func (d *decision) cleanUp() {
	d.endSubmitter()
	if !d.ranOnSharedCluster() {
		d.applyDeletionPolicy()
	} else {
		d.explainKeptJob()
	}
	if d.stopsAbandonedDriver() {
		sidecarIsLost := d.Mode == rayv1.SidecarMode && d.loss != ""
		d.stopDriver(d.Submitter.State != SubmitterActive || sidecarIsLost, patientStop)
	}
}

func (o *Observation) ranOnSharedCluster() bool {
	return o.OwnCluster == nil && SelectedCluster(o.Job) != ""
}

func (o *Observation) ownClusterExists() bool {
	return o.OwnCluster != nil && o.OwnCluster.DeletionTimestamp == nil
}

// stopsAbandonedDriver reports whether the operator has failed a job whose driver may run on, on a cluster that stays.
func (o *Observation) stopsAbandonedDriver() bool {
	if o.phase() != ended || !o.mayHaveLeftDriver() {
		return false
	}
	ownClusterStays := o.ownClusterExists() && stronger(rayv1.DeleteCluster, o.planCleanup().due)
	return o.ranOnSharedCluster() || ownClusterStays
}

func (d *decision) applyDeletionPolicy() {
	policies := d.planCleanup()
	d.requeueAt(policies.nextAt)
	switch {
	case policies.due == rayv1.DeleteSelf:
		d.do(DeleteSelf{})
	case !d.ownClusterExists():
		write := d.conditions()
		write.Set(rayv1.ConditionCleanedUp, true, rayv1.ReasonClusterDeleted, "")
		if conditions.HasReason(d.status.Conditions, rayv1.ConditionDriverStopped, rayv1.ReasonStopping) {
			write.Set(rayv1.ConditionDriverStopped, true, rayv1.ReasonClusterDeleted, "")
		}
	case policies.due == rayv1.DeleteCluster:
		d.do(DeleteCluster{Cluster: d.OwnCluster})
	default:
		isActive := func(group rayv1.WorkerGroupSpec) bool { return !ptr.Deref(group.Suspend, false) }
		// An edit may ask for that under autoscaling. A suspended group would make the cluster invalid, and free nothing.
		deletesWorkers := policies.due == rayv1.DeleteWorkers && !d.OwnCluster.Spec.Autoscales()
		if deletesWorkers && slices.ContainsFunc(d.OwnCluster.Spec.WorkerGroupSpecs, isActive) {
			d.do(SuspendWorkers{Cluster: d.OwnCluster})
		}
		d.explainKeptCluster(policies)
	}
}

// explainKeptJob says that DeleteSelf is not carried out on a shared cluster. KubeRay does not carry it out either, so
// doing so would delete the records that users have been keeping.
func (d *decision) explainKeptJob() {
	policies := d.planCleanup()
	asksForIt := policies.due == rayv1.DeleteSelf || policies.next == rayv1.DeleteSelf
	if !asksForIt || d.Job.Spec.DeletionStrategy == nil {
		return
	}
	const message = "The job is kept: DeleteSelf does not apply to a job with clusterSelector"
	if !conditions.HasReason(d.status.Conditions, rayv1.ConditionCleanedUp, rayv1.ReasonNoDeletionRuleMatch) {
		d.plan.Warnings = append(d.plan.Warnings, Warning{
			Reason: string(rayv1.ReasonNoDeletionRuleMatch), Message: message, AboutCleanup: true,
		})
	}
	d.conditions().Set(rayv1.ConditionCleanedUp, false, rayv1.ReasonNoDeletionRuleMatch, message)
}

func (d *decision) explainKeptCluster(policies cleanup) {
	status, write := d.status, d.conditions()
	switch {
	case policies.next != "":
		write.Set(rayv1.ConditionCleanedUp, false, rayv1.ReasonAwaitingTTL, string(policies.next)+" applies at "+
			obstacle.Time(policies.nextAt))
	case policies.unmatched:
		message := fmt.Sprintf(
			"RayCluster %s is kept, because nothing in deletionStrategy covers jobDeploymentStatus %s with jobStatus %q",
			status.RayClusterName, status.JobDeploymentStatus, status.JobStatus)
		if d.Takeover.AsKubeRayLeftIt {
			message += "; as KubeRay ended the job, the strategy is judged afresh at the next edit to the spec"
		}
		if !conditions.HasReason(status.Conditions, rayv1.ConditionCleanedUp, rayv1.ReasonNoDeletionRuleMatch) {
			d.plan.Warnings = append(d.plan.Warnings, Warning{
				Reason: string(rayv1.ReasonNoDeletionRuleMatch), Message: message, AboutCleanup: true,
			})
		}
		write.Set(rayv1.ConditionCleanedUp, false, rayv1.ReasonNoDeletionRuleMatch, message)
	default:
		write.Set(rayv1.ConditionCleanedUp, false, rayv1.ReasonClusterKept, "The spec keeps RayCluster "+
			status.RayClusterName)
	}
}

// endSubmitter ends a submitter that would wait for ever for a cluster that has gone, or submit a job that has failed.
func (d *decision) endSubmitter() {
	job := d.SubmitterJob
	if job == nil || d.Takeover.AsKubeRayLeftIt {
		return
	}
	isEnding := conditions.JobFinished(job) || job.DeletionTimestamp != nil ||
		ptr.Deref(job.Spec.ActiveDeadlineSeconds, 0) == 1
	hasLogToPrint := d.status.JobStatus != rayv1.JobStatusNew && d.status.EndTime != nil
	if isEnding {
		return
	}
	if !hasLogToPrint || d.reached(d.status.EndTime.Add(submitterLeeway)) {
		d.keepUp(EndSubmitter{Job: job})
	}
}
