package rayjob

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/lastwords"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
)

// A Ray that does not answer is the job's trouble and not the reconcile's, so it is an observation and not an error.

var errAnotherHead = fmt.Errorf("%w: another head answered in place of the job's", dashboard.ErrUnreachable)

func (r *reconciliation) observeJobInRay(ctx context.Context, o *lifecycle.Observation) error {
	r.takeExitAsHint(o.Submitter)
	if !o.NeedsRay() || r.isBackingOff(&o.Ray) {
		return nil
	}
	answer, err := r.lookUp(ctx, o, o.Job.Status.JobID)
	if err == nil && o.AnsweredByAnotherHead(&answer) {
		err = errAnotherHead
	}
	if answer.Job.Status == rayv1.JobStatusFailed {
		message, readErr := lastwords.OfFailedJob(ctx, &r.Context, o.Job, o.Cluster, o.Head, answer.Job.Message)
		if readErr != nil && r.mayWaitForLog() {
			return readErr
		}
		answer.SafeMessage = message
	}
	o.Ray = r.notePoll(answer, err)
	return nil
}

// patienceForLog is how long a failed job waits for the Secrets without which its log cannot be shown.
const patienceForLog = time.Minute

// mayWaitForLog keeps a Secret that can never be read from holding up the job's end, and with that its cluster's.
func (r *reconciliation) mayWaitForLog() bool {
	memory := &r.Memory.attempt
	if memory.logUnreadableSince.IsZero() {
		memory.logUnreadableSince = r.Now()
	}
	return !r.Reached(memory.logUnreadableSince.Add(patienceForLog))
}

// takeExitAsHint ends the pause after a failed poll when the submitter has just ended, since Ray has probably told it
// the verdict. That happens once for each attempt, so a dashboard that hangs is still asked seldom.
func (r *reconciliation) takeExitAsHint(submitter lifecycle.Submitter) {
	if memory := &r.Memory.attempt; submitter.Ended() && !memory.sawExit {
		memory.sawExit = true
		memory.polls.EndPause(r.Now())
	}
}

// observeSession reads the head's pod on both sides of Ray's session, so that the two belong together.
func (r *reconciliation) observeSession(ctx context.Context, o *lifecycle.Observation) error {
	isFirstCall := o.IsAboutToSubmit()
	if !o.NeedsSession() || r.isBackingOff(&o.Ray) {
		return nil
	}
	var version dashboard.Version
	err := r.callRay(ctx, o, func(at dashboard.Target) (err error) {
		version, err = r.Ray.Version(ctx, at)
		return err
	})
	if err != nil {
		if isFirstCall {
			o.Ray = r.notePoll(lifecycle.Answer{}, err)
		}
		return nil
	}
	live, err := rayhead.Pod(ctx, &r.Context, r.API.Live, o.Head.Name)
	if !podstate.RayIsUp(live) || lifecycle.RunOf(live) != lifecycle.RunOf(o.Head) {
		r.RequeueAfter(rayhead.PollInterval)
		return err
	}
	if o.Ray.Outcome == lifecycle.JobFound {
		// The head may have changed since it said that it has the job.
		if again, err := r.lookUp(ctx, o, o.Job.Status.JobID); err != nil || again.Outcome != lifecycle.JobFound {
			return nil
		}
	}
	o.Session = &version.Session
	return nil
}

// observeJobsInTheWay asks a shared cluster about the jobs that this one has to reckon with before it submits or goes.
func (r *reconciliation) observeJobsInTheWay(ctx context.Context, o *lifecycle.Observation) (err error) {
	earlierID, fixedID := o.EarlierRunID(), o.FixedID()
	var rayErr error
	if earlierID != "" {
		o.EarlierRun, rayErr = r.lookUp(ctx, o, earlierID)
	}
	if fixedID != "" && rayErr == nil {
		// The twins are read first. One that has ended by then has seen the end of its job.
		if o.Twins, err = r.twins(ctx, o); err != nil {
			return err
		}
		o.UnderFixedID, rayErr = r.lookUp(ctx, o, fixedID)
	}
	switch {
	case rayErr != nil:
		o.Ray = r.notePoll(lifecycle.Answer{}, rayErr)
		o.EarlierRun, o.Session = o.Ray, nil
	case o.Session != nil:
		r.Memory.attempt.polls = rayhead.Outage{}
	}
	return nil
}

// twins returns the other RayJobs that use this one's id on its shared cluster.
func (r *reconciliation) twins(ctx context.Context, o *lifecycle.Observation) ([]*rayv1.RayJob, error) {
	var twins []*rayv1.RayJob
	for _, key := range r.borrowers.Of(client.ObjectKeyFromObject(o.Cluster)) {
		other := &rayv1.RayJob{}
		if err := r.API.Cache.Get(ctx, key, other); client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading RayJob %s: %w", key.Name, err)
		}
		if key.Name != o.Job.Name && other.Status.JobID == o.Job.Status.JobID &&
			other.Status.RayClusterName == o.Cluster.Name {
			twins = append(twins, other)
		}
	}
	return twins, nil
}

// isBackingOff reports whether it is too early to ask Ray again, and then puts that into the answer.
func (r *reconciliation) isBackingOff(answer *lifecycle.Answer) bool {
	polls := &r.Memory.attempt.polls
	if polls.Due(&r.Context) {
		return false
	}
	*answer = lifecycle.Answer{Outcome: lifecycle.BackingOff, Outage: lifecycle.Failures(*polls)}
	return true
}

// notePoll schedules the next poll, and turns a failure into an answer.
func (r *reconciliation) notePoll(answer lifecycle.Answer, err error) lifecycle.Answer {
	polls := &r.Memory.attempt.polls
	if polls.Note(&r.Context, err); err != nil {
		return lifecycle.Answer{Outcome: lifecycle.Unreachable, Outage: lifecycle.Failures(*polls)}
	}
	return answer
}

func (r *reconciliation) lookUp(
	ctx context.Context, o *lifecycle.Observation, id string,
) (answer lifecycle.Answer, err error) {
	err = r.callRay(ctx, o, func(at dashboard.Target) error {
		job, err := r.Ray.Job(ctx, at, id)
		if !errors.Is(err, dashboard.ErrNotFound) {
			answer = lifecycle.Answer{Outcome: lifecycle.JobFound, Job: job}
			return err
		}
		version, err := r.Ray.Version(ctx, at)
		answer = lifecycle.Answer{Outcome: lifecycle.JobNotFound, Session: version.Session}
		return err
	})
	return answer, err
}

func (r *reconciliation) callRay(
	ctx context.Context, o *lifecycle.Observation, call func(dashboard.Target) error,
) error {
	at, err := r.Memory.access.Target(ctx, &r.Context, o.Cluster, o.Head)
	if err != nil {
		return err
	}
	err = call(at)
	r.Memory.access.Note(err)
	return err
}
