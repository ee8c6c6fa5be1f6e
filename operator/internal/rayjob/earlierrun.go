package rayjob

import (
	"context"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
)

// clearEarlierRun reports whether a resumed job may be submitted to a cluster that it has used before.
// The suspension may not have managed to stop the earlier run, and that run's record must not be taken for this one's.
func (p *jobPass) clearEarlierRun(ctx context.Context, a *attempt) (bool, error) {
	earlier := a.earlier
	if earlier == nil || earlier.Cluster != a.cluster.UID || earlier.JobID == "" {
		return true, nil
	}
	found, err := p.lookUp(ctx, a, earlier.JobID)
	switch status := found.job.Status; {
	case err != nil:
	case found.outcome == unknown:
		return true, nil
	case status == rayv1.JobStatusSucceeded:
		a.job.Status.JobID, a.ray = earlier.JobID, found
		p.absorb(a)
		return false, p.end(ctx, ending{})
	case status.Terminal() && earlier.JobID != a.job.Spec.JobID:
		return true, nil
	default:
		if err := p.Confirm(ctx); err != nil {
			return false, err
		}
		if status.Terminal() {
			if err = p.Ray.DeleteJob(ctx, found.at, earlier.JobID); err == nil {
				return true, nil
			}
		} else if err = p.Ray.StopJob(ctx, found.at, earlier.JobID); err == nil {
			p.waiting = obstacle.Newf(rayv1.ReasonStopping, "the run from before the suspension, %s, is still %s in Ray", earlier.JobID, status)
			p.WakeIn(rayhead.PollInterval)
			return false, nil
		}
	}
	return false, &silenceError{err}
}
