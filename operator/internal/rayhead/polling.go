package rayhead

import (
	"time"

	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

// PollInterval is the time between two questions to a dashboard that answers.
const PollInterval = 2 * time.Second

// pollBeat gathers the polls of many objects. Waking the process for each costs more than the poll itself.
const pollBeat = 500 * time.Millisecond

// silence keeps a dashboard that hangs from holding a worker most of the time.
var silence = timing.Backoff{First: time.Second, Limit: 10 * time.Second}

// blindSpot is the longest gap between two failures that still counts as one outage. After a longer
// one the operator was not looking, and cannot say that Ray was unreachable.
const blindSpot = time.Minute

// Outage is a run of calls that Ray has not answered. The zero value has none.
type Outage struct {
	timing.Streak
	// Err is the latest failure.
	Err error
}

// Due reports whether Ray may be asked now, and if not, asks for a reconcile when it may.
func (o *Outage) Due(c *reconciler.Context) bool {
	return c.Reached(o.Next)
}

// EndPause lets Ray be asked now. The outage goes on unless it answers.
func (o *Outage) EndPause(now time.Time) {
	if now.Before(o.Next) {
		o.Next = now
	}
}

// Note records the outcome of a call, and asks for the reconcile that makes the next.
func (o *Outage) Note(c *reconciler.Context, err error) {
	if err == nil || c.Now().Sub(o.Next) > blindSpot {
		*o = Outage{}
	}
	if err == nil {
		c.RequeueAt(c.Now().Add(PollInterval).Truncate(pollBeat))
		return
	}
	o.Err = err
	o.Fail(c.Now(), silence)
	c.RequeueAt(o.Next)
}
