package lifecycle

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

func TestAnEntrypointIsSubmittedOnce(t *testing.T) {
	notReceived := func(o *Observation) { neverSeenInRay(o); rayLacksJob("first")(o) }
	recorded := func(o *Observation) {
		notReceived(o)
		o.Job.Status.JobDeploymentStatus, o.Job.Status.DashboardURL = rayv1.JobDeploymentInitializing, ""
	}
	failingFor := func(since time.Duration) change {
		return func(o *Observation) {
			o.Commands = Failures{timing.Streak{Failures: 2, Since: ago(since).Time, Next: now.Add(time.Second)}, errBroken}
		}
	}
	identified := func(o *Observation) { o.Session = new(o.Ray.Session) }
	checkRules(t, []rule{
		{"the head is recorded first", healthy(readyToSubmit), "Initializing Annotate SubmitToRay"},
		{
			"also for a submitter", healthy(readyToSubmit, submitterIs(SubmitterAbsent, 0)),
			"Initializing Annotate CreateSubmitter",
		},
		{
			"a head that has not told its session gets nothing",
			healthy(readyToSubmit, func(o *Observation) { o.Session = nil }), "Initializing",
		},
		{
			"nor does any for an invalid spec", healthy(readyToSubmit, func(o *Observation) { o.Faults = "bad" }),
			"Initializing ValidationFailed",
		},
		{"the same session gets the job again", healthy(recorded), "Initializing SubmitToRay"},
		{
			"after a pause, in which the job does not count as submitted",
			healthy(recorded, failingFor(time.Second)), "Initializing",
		},
		{"but not for ever", healthy(recorded, failingFor(time.Hour)), "Failed SubmissionFailed"},
		{
			"and not once it has refused it", healthy(recorded, func(o *Observation) { o.Refusal = errBroken }),
			"Failed SubmissionFailed",
		},
		{"or has accepted and lost it", healthy(recorded, func(o *Observation) { o.Accepted = true }), "Failed HeadLost"},
		{"another session never gets it", healthy(recorded, rayLacksJob("second")), "Failed HeadLost"},
		{"nor does one that does not answer", healthy(recorded, unreachableFor(time.Minute, time.Minute, 8)), "Initializing"},
		{"a job that Ray had is not submitted again", healthy(rayLacksJob("first")), "Failed HeadLost"},
		{"a submitter that is still trying", healthy(notReceived, submitterIs(SubmitterActive, 0)), "Running"},
		{
			"a dead submitter's request may be in flight",
			healthy(notReceived, submitterIs(SubmitterGaveUp, time.Second)), "Running",
		},
		{
			"a submitter that gave up", healthy(notReceived, submitterIs(SubmitterGaveUp, time.Minute)),
			"Failed SubmissionFailed",
		},
		{"without a record, the first head is recorded", healthy(notReceived, withoutRecord, identified), "Running Annotate"},
		{
			"and a later one counts as a loss",
			healthy(notReceived, withoutRecord, newHead(time.Minute), identified), "Failed HeadLost",
		},
	})
}

func TestASubmissionWaitsForWorkersToFindARecoveredHead(t *testing.T) {
	workerSince := func(since time.Duration) change {
		return func(o *Observation) {
			if o.NeedsWorkers() {
				o.Workers = []*corev1.Pod{readyHead("worker", ago(since))}
			}
		}
	}
	recovered := func(since time.Duration) change {
		return func(o *Observation) { withRedis(o); newHead(since)(o); o.Head.CreationTimestamp = *ago(since) }
	}
	recorded := func(o *Observation) {
		neverSeenInRay(o)
		rayLacksJob("first")(o)
		o.Job.Status.JobDeploymentStatus = rayv1.JobDeploymentInitializing
	}
	const waits, submits = "Initializing WorkersReconnecting", "Initializing Annotate SubmitToRay"
	old, justNow := workerSince(time.Hour), recovered(59*time.Second)
	checkRules(t, []rule{
		{"a worker that has outlived the last head", healthy(readyToSubmit, justNow, old), waits},
		{"holds back a submitter too", healthy(readyToSubmit, submitterIs(SubmitterAbsent, 0), justNow, old), waits},
		{"and a submission that is repeated", healthy(recorded, justNow, old), waits},
		{
			"or whose record may have been lost",
			healthy(recorded, withoutRecord, func(o *Observation) { o.Session = new("first") }, justNow, old), waits,
		},
		{"for a minute", healthy(readyToSubmit, recovered(61*time.Second), old), submits},
		{"a worker that started after the head does not", healthy(readyToSubmit, justNow, workerSince(time.Second)), submits},
		{"nor does any without fault tolerance", healthy(readyToSubmit, newHead(time.Second), old), submits},
	})
}

func TestAJobUnderTheSameIDOnASharedCluster(t *testing.T) {
	older := func(status rayv1.JobStatus, endedAgo time.Duration) change {
		return func(o *Observation) {
			o.UnderFixedID = Answer{Outcome: JobFound, Job: inRay(status)}
			o.UnderFixedID.Job.StartTime, o.UnderFixedID.Job.EndTime = ago(2*time.Hour).Time, ago(endedAgo).Time
		}
	}
	twin := func(name string) change {
		return func(o *Observation) {
			other := o.Job.DeepCopy()
			other.Name, o.Twins = name, []*rayv1.RayJob{other}
		}
	}
	fromBeforeSuspension := func(acceptedAgo time.Duration) change {
		return func(o *Observation) {
			o.Earlier, o.EarlierRun = &Record{JobID: "id", AcceptedAt: ago(acceptedAgo)}, o.UnderFixedID
		}
	}
	about := func(changes ...change) *Observation {
		return healthy(append([]change{onSharedCluster, readyToSubmit}, changes...)...)
	}
	running, failed := older(rayv1.JobStatusRunning, 0), older(rayv1.JobStatusFailed, time.Minute)
	checkRules(t, []rule{
		{"one that runs is followed", about(running), "Initializing Warning Annotate"},
		{"one that failed makes way", about(failed), "Initializing DeleteInRay Annotate SubmitToRay"},
		{"once Ray has stopped watching it", about(older(rayv1.JobStatusStopped, time.Second)), "Initializing JobIdInUse"},
		{"and its own RayJob has seen its end", about(failed, twin("a")), "Initializing JobIdInUse"},
		{"of two that start together, the second waits", about(twin("a")), "Initializing JobIdInUse"},
		{"and the first goes ahead", about(twin("z")), "Initializing Annotate SubmitToRay"},
		{"the job's own earlier run is stopped", about(running, fromBeforeSuspension(2*time.Hour)), "Initializing StopInRay"},
		{"unless it has succeeded", about(older(rayv1.JobStatusSucceeded, 0), fromBeforeSuspension(2*time.Hour)), "Complete"},
		{
			"a successor of that run is not", about(running, fromBeforeSuspension(3*time.Hour)), "Initializing Warning Annotate",
		},
	})
}

func notedAsSuspended(o *Observation) { o.Record.Suspended = true }

func TestAJobStopsOnlyItsOwnDriver(t *testing.T) {
	foreign := func(o *Observation) { o.Record.Foreign = true }
	withoutID := func(o *Observation) { o.Job.Spec.JobID = "" }
	idWasReused := func(o *Observation) { o.Job.Status.RayJobInfo.StartTime = ago(59 * time.Minute) }
	olderThanAttempt := func(o *Observation) { o.Ray.Job.StartTime = ago(2 * time.Hour).Time }
	suspending, failed := in(rayv1.JobDeploymentSuspending), in(rayv1.JobDeploymentFailed)
	checkRules(t, []rule{
		{"on deletion", healthy(onSharedCluster, deleted), "Running StopInRay"},
		{"on suspension", healthy(onSharedCluster, suspending), "Suspending Annotate StopInRay"},
		{"after a deadline", healthy(onSharedCluster, failed), "Failed StopInRay"},
		{"with its own cluster, once", healthy(deleted), "Running StopInRay RemoveFinalizer"},
		{"not another's on deletion", healthy(onSharedCluster, foreign, deleted), "Running RemoveFinalizer"},
		{"not another's on suspension", healthy(onSharedCluster, foreign, suspending, notedAsSuspended), "Suspended"},
		{"not another's after a deadline", healthy(onSharedCluster, foreign, failed), "Failed"},
		{"not one that has taken over the id", healthy(onSharedCluster, idWasReused, deleted), "Running RemoveFinalizer"},
		{
			"without a record, not an older one", healthy(onSharedCluster, withoutRecord, olderThanAttempt, deleted),
			"Running RemoveFinalizer",
		},
		{
			"not another's once the id has left the spec", healthy(onSharedCluster, foreign, withoutID, deleted),
			"Running RemoveFinalizer",
		},
		{"but a newer one", healthy(onSharedCluster, withoutRecord, deleted), "Running StopInRay"},
	})
}

func TestTeardownWaitsForTheLastPod(t *testing.T) {
	clusterGone := func(o *Observation) { o.Cluster, o.OwnCluster, o.Ray = nil, nil, Answer{} }
	podsRemain := func(o *Observation) { o.PodsRemain = true }
	justFailed := func(o *Observation) {
		o.Job.Status.Failed, o.Job.Status.Attempts = new(int32(1)), []rayv1.JobAttempt{{EndTime: *ago(0)}}
	}
	suspending, retrying := in(rayv1.JobDeploymentSuspending), in(rayv1.JobDeploymentRetrying)
	checkRules(t, []rule{
		{"the cluster is deleted", healthy(suspending), "Suspending DeleteCluster"},
		{"its pods are waited for", healthy(suspending, clusterGone, podsRemain), "Suspending"},
		{"and the submitter's", healthy(suspending, clusterGone, submitterIs(SubmitterAbsent, 0)), "Suspending"},
		{"then a restore is told that it may run", healthy(suspending, clusterGone), "Suspending Annotate"},
		{"and the job is suspended", healthy(suspending, clusterGone, notedAsSuspended), "Suspended"},
		{"or, after a delay", healthy(retrying, clusterGone, justFailed), "Retrying"},
		{"starts again", healthy(retrying, clusterGone), ""},
	})
}
