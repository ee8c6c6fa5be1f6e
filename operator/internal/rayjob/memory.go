package rayjob

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/integration"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
)

// memory paces the work on one job. Losing it never makes an entrypoint run twice.
type memory struct {
	faults      reconciler.Derived[reconciler.Faults]
	access      rayhead.Access
	integration integration.Memory
	// deletionNoticed is when this process first saw the job being deleted.
	deletionNoticed time.Time
	// record is the job's last annotation with a lifecycle.Record, to be put back if the job loses it.
	record  string
	attempt attemptMemory
}

// attemptMemory is forgotten when another attempt begins, when the job ends, and when it is deleted.
type attemptMemory struct {
	of attemptPhase

	polls, commands rayhead.Outage
	wakeUps         lifecycle.Failures
	accepted        bool
	refusal         error
	stopBegan       time.Time
	// sawExit means that the submitter's end has been taken as a hint to ask Ray.
	sawExit bool
	// logUnreadableSince is when the Secrets to be kept out of the failed job's log first could not be read.
	logUnreadableSince time.Time

	headService renderedService
	// submitterTrouble was found at diagnosedAt.
	submitterTrouble obstacle.Obstacle
	diagnosedAt      time.Time
	// submitterExit is how the submitter ended in the pod of the Job exitedIn, which a sidecar keeps running.
	submitterExit *corev1.ContainerStateTerminated
	exitedIn      types.UID
}

type attemptPhase struct {
	started          int64
	ended, isDeleted bool
}

// renderedService spares each poll the rendering of a Service that has not changed.
type renderedService struct {
	cluster    types.UID
	generation int64
	service    *corev1.Service
}

// about returns what the decisions may know of this process's earlier dealings with a job.
func (m *memory) about(job *rayv1.RayJob) lifecycle.Memory {
	phase := attemptPhase{ended: job.Status.JobDeploymentStatus.Final(), isDeleted: job.DeletionTimestamp != nil}
	if job.Status.StartTime != nil {
		phase.started = job.Status.StartTime.Unix()
	}
	if m.attempt.of != phase {
		m.attempt = attemptMemory{of: phase}
	}
	known := lifecycle.Memory{
		Commands: lifecycle.Failures(m.attempt.commands), WakeUps: m.attempt.wakeUps,
		Accepted: m.attempt.accepted, Refusal: m.attempt.refusal, StopBegan: m.attempt.stopBegan,
	}
	if stored := job.Annotations[lifecycle.RecordAnnotation]; stored != "" {
		m.record = stored
	} else {
		known.LostRecord = m.record
	}
	return known
}
