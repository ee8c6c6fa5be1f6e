package lifecycle

import (
	"testing"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

func befell(isHead bool, cause rayv1.AttemptCause, since time.Duration) change {
	return func(o *Observation) {
		o.Mishaps = append(o.Mishaps,
			podstate.Mishap{UID: "head", Head: isHead, Cause: cause, From: *ago(since), Until: *ago(since)})
	}
}

func saying(message string) change { return func(o *Observation) { o.Ray.Job.Message = message } }

func exitedWith(code int32) change { return func(o *Observation) { o.Ray.Job.ExitCode = &code } }

func TestEveryAttemptGetsACause(t *testing.T) {
	failed, headGone := raySays(rayv1.JobStatusFailed, time.Minute), rayLacksJob("second")
	evicted := func(since time.Duration) change { return befell(false, rayv1.CauseDisrupted, since) }
	for name, c := range map[string]struct {
		seen *Observation
		want rayv1.AttemptCause
	}{
		"a success":         {healthy(raySays(rayv1.JobStatusSucceeded, 0), evicted(0)), rayv1.CauseSucceeded},
		"an error":          {healthy(failed), rayv1.CauseEntrypointFailed},
		"after an eviction": {healthy(failed, evicted(2*time.Minute)), rayv1.CauseDisrupted},
		"long after one":    {healthy(failed, evicted(4*time.Minute)), rayv1.CauseEntrypointFailed},
		"before one":        {healthy(failed, evicted(30*time.Second)), rayv1.CauseEntrypointFailed},
		"a memory kill": {
			healthy(failed, befell(false, rayv1.CauseOutOfMemory, time.Minute)), rayv1.CauseOutOfMemory,
		},
		"Ray's own":      {healthy(failed, saying("ray.exceptions.OutOfMemoryError: x")), rayv1.CauseOutOfMemory},
		"an environment": {healthy(failed, saying("runtime_env setup failed: x")), rayv1.CauseRuntimeEnvFailed},
		"a driver that Ray could not place": {
			healthy(failed, saying("Job supervisor actor could not be scheduled: x")), rayv1.CauseSubmissionFailed,
		},
		"or found no room for": {
			healthy(failed, saying("Job supervisor actor failed to start within 900.0 seconds.")), rayv1.CauseSubmissionFailed,
		},
		"or could not make": {
			healthy(failed, saying("Failed to start supervisor actor id: 'x'")), rayv1.CauseSubmissionFailed,
		},
		"a driver that prints the same": {
			healthy(failed, saying("Job entrypoint command failed:\nJob supervisor actor could not be scheduled")),
			rayv1.CauseEntrypointFailed,
		},
		"a lost head":             {healthy(headGone, evicted(0)), rayv1.CauseHeadLost},
		"an evicted head":         {healthy(headGone, befell(true, rayv1.CauseDisrupted, 0)), rayv1.CauseDisrupted},
		"one before the attempt":  {healthy(headGone, befell(true, rayv1.CauseDisrupted, 2*time.Hour)), rayv1.CauseHeadLost},
		"a recovered dead driver": {healthy(withRedis, newHead(5*time.Minute), failed), rayv1.CauseHeadLost},
		"a deadline":              {healthy(overdue, evicted(0)), rayv1.CauseDeadlineExceeded},
		"silence":                 {healthy(unreachableFor(time.Hour, time.Hour, 99)), rayv1.CauseOutcomeUnknown},
	} {
		if attempts := Next(c.seen).Status.Attempts; len(attempts) != 1 || attempts[0].Cause != c.want {
			t.Errorf("%s: the history is %+v, want the cause %s", name, attempts, c.want)
		}
	}
}

func TestTheFirstMatchingRuleApplies(t *testing.T) {
	failed, silent := raySays(rayv1.JobStatusFailed, 0), unreachableFor(time.Hour, time.Hour, 99)
	policy := func(rules ...rayv1.FailureRule) change {
		return func(o *Observation) { o.Job.Spec.FailurePolicy = &rayv1.FailurePolicy{Rules: rules} }
	}
	ignore := func(cause rayv1.AttemptCause) rayv1.FailureRule {
		return rayv1.FailureRule{Action: rayv1.FailureIgnore, OnCauses: []rayv1.AttemptCause{cause}}
	}
	onExit := func(operator rayv1.ExitCodeOperator) rayv1.FailureRule {
		return rayv1.FailureRule{
			Action: rayv1.FailureFailJob, OnExitCodes: &rayv1.ExitCodeMatch{Operator: operator, Values: []int32{42}},
		}
	}
	onText := func(pattern string) rayv1.FailureRule {
		return rayv1.FailureRule{Action: rayv1.FailureIgnore, OnMessagePattern: pattern}
	}
	errors, spent := ignore(rayv1.CauseEntrypointFailed), ignore(rayv1.CauseEntrypointFailed)
	spent.Limit = new(int32(0))
	in, notIn := onExit(rayv1.ExitCodeIn), onExit(rayv1.ExitCodeNotIn)
	checkRules(t, []rule{
		{"Ignore needs no backoffLimit", healthy(failed, policy(errors)), "Retrying AppFailed"},
		{"past its limit it counts", healthy(failed, policy(spent, onText(""))), "Failed AppFailed"},
		{"FailJob leaves retries unused", healthy(failed, withRetry, exitedWith(42), policy(in, errors)), "Failed AppFailed"},
		{"another code passes it", healthy(failed, exitedWith(1), policy(in, errors)), "Retrying AppFailed"},
		{"NotIn is the opposite", healthy(failed, withRetry, exitedWith(1), policy(notIn)), "Failed AppFailed"},
		{"but needs an exit", healthy(failed, withRetry, policy(notIn)), "Retrying AppFailed"},
		{"a pattern", healthy(failed, saying("an Xid error"), policy(onText("NCCL|Xid"))), "Retrying AppFailed"},
		{"one that does not compile", healthy(failed, saying("("), policy(onText("("))), "Failed AppFailed"},
		{"an unknown outcome", healthy(silent, policy(onText("."))), "Failed JobStatusCheckTimeoutExceeded"},
		{
			"unless the rule names it", healthy(silent, policy(ignore(rayv1.CauseOutcomeUnknown))),
			"Retrying JobStatusCheckTimeoutExceeded",
		},
		{"never on a shared cluster", healthy(failed, onSharedCluster, policy(errors)), "Failed AppFailed"},
	})
}
