package lifecycle

import (
	"cmp"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
)

// Report derives a job's conditions from its state, and from why it waits. Those about stopping and cleanup are set
// where that is decided.
func Report(write conditions.Writer, job *rayv1.RayJob, waiting obstacle.Obstacle, adopted takeover.Job) {
	status := &job.Status
	status.ObservedGeneration = write.Generation
	now := summary(job, waiting, adopted)
	write.Set(rayv1.ConditionRunning, now.Reason == rayv1.ReasonRunning, now.Reason, now.Message)
	switch state := status.JobDeploymentStatus; {
	case state == rayv1.JobDeploymentComplete:
		write.Set(rayv1.ConditionComplete, true, now.Reason, now.Message)
	case state == rayv1.JobDeploymentFailed:
		write.Set(rayv1.ConditionFailed, true, now.Reason, now.Message)
	case state == rayv1.JobDeploymentSuspended:
		write.Set(rayv1.ConditionSuspended, true, now.Reason, now.Message)
	case conditions.Find(status.Conditions, rayv1.ConditionSuspended) != nil:
		write.Set(rayv1.ConditionSuspended, false, rayv1.ReasonResumed, "")
	}
	write.Reaffirm(rayv1.ConditionSuspended, rayv1.ConditionDriverStopped, rayv1.ConditionCleanedUp)
}

// ReportFailedStep says in the status of a finished job why its cleanup does not get on.
func ReportFailedStep(write conditions.Writer, status *rayv1.RayJobStatus, failed Step, why obstacle.Obstacle) {
	switch failed.(type) {
	case DeleteSelf, DeleteCluster, SuspendWorkers:
		if status.JobDeploymentStatus.Final() && why.Exists() {
			write.Set(rayv1.ConditionCleanedUp, false, why.Reason, why.Message)
		}
	}
}

// summary says what the job is doing, what it is waiting for, or how it ended.
func summary(job *rayv1.RayJob, waiting obstacle.Obstacle, adopted takeover.Job) obstacle.Obstacle {
	status := &job.Status
	switch status.JobDeploymentStatus {
	case rayv1.JobDeploymentComplete:
		if status.JobStatus == rayv1.JobStatusStopped {
			return obstacle.Obstacle{Reason: rayv1.ReasonStopped, Message: status.Message}
		}
		return obstacle.Obstacle{Reason: rayv1.ReasonSucceeded, Message: status.Message}
	case rayv1.JobDeploymentFailed:
		return obstacle.Obstacle{Reason: failureReason(status), Message: status.Message}
	case rayv1.JobDeploymentValidationFailed:
		if adopted.AsKubeRayLeftIt {
			return obstacle.Newf(rayv1.ReasonValidationFailed,
				"KubeRay rejected the job, and it goes on at the next edit to its spec: %s", status.Message)
		}
		return obstacle.Obstacle{Reason: rayv1.ReasonValidationFailed, Message: status.Message}
	case rayv1.JobDeploymentSuspended:
		return obstacle.FromSuspension(job, "spec.suspend is true")
	case rayv1.JobDeploymentSuspending:
		return obstacle.Newf(rayv1.ReasonSuspending, "%s", cmp.Or(waiting.Message, "the job is being stopped"))
	case rayv1.JobDeploymentRetrying:
		return obstacle.Newf(rayv1.ReasonRetrying, "%s; the last attempt failed: %s",
			cmp.Or(waiting.Message, "another attempt follows"), status.Message)
	}
	// Trouble with something else, such as the job's head Service, does not stop the entrypoint.
	if status.JobStatus == rayv1.JobStatusRunning && status.JobStatusCheckFailureStartTime == nil {
		return obstacle.Obstacle{Reason: rayv1.ReasonRunning, Message: waiting.Message}
	}
	return waiting.Or(obstacle.Newf(rayv1.ReasonClusterPending, "the attempt is starting"))
}

// failureReason is finer than status.reason, which keeps to KubeRay's values.
func failureReason(status *rayv1.RayJobStatus) rayv1.Reason {
	switch {
	case wasLostWithHead(status):
		return rayv1.ReasonHeadLost
	case hasUnknownOutcome(status):
		return rayv1.ReasonOutcomeUnknown
	case conditions.IsReason(string(status.Reason)):
		return rayv1.Reason(status.Reason)
	default:
		return rayv1.ReasonUnknown
	}
}
