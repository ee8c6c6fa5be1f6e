package serveconfig

import (
	"bytes"
	"time"

	"k8s.io/utils/ptr"

	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

// inFlight is how long a config may take to show in Ray after its request has returned or failed. The first config
// starts Serve, which takes up to 6 s, and sending it again would cancel its import.
const inFlight = 10 * time.Second

// retry spaces out the requests for a config that keeps failing.
var retry = timing.Backoff{First: inFlight, Limit: time.Minute}

// failuresBeforeFallback is how often a config may fail on a head without applications before the last good
// config is sent instead.
const failuresBeforeFallback = 2

// Delivery is what is known about getting one config to one cluster.
type Delivery struct {
	Now time.Time
	// Wanted is the config that the cluster should have. It is zero if the cluster keeps one that is not known.
	Wanted Config
	// Capacity, if set, replaces the config's own target_capacity.
	Capacity *int32
	History  History
	Last     Attempt
	// Ray is what Ray has just said.
	Ray *Report
}

// Action is a kind of Step.
type Action string

// The actions of a delivery.
const (
	// None means that Ray has the wanted config at the wanted capacity.
	None Action = "None"
	// Wait means that it may not have, and that nothing can be done about that yet.
	Wait Action = "Wait"
	// Record only stores the step's history.
	Record Action = "Record"
	// Send stores the step's history, and then sends its text.
	Send Action = "Send"
	// Resize is Send for a config of which only the capacity is new.
	Resize Action = "Resize"
)

// Step is the next thing to do for a delivery.
type Step struct {
	Action   Action
	History  History
	Text     string
	Capacity *int32
	// Until is when a Wait ends, if it waits for a time.
	Until time.Time
}

// Next decides from what Ray reports as well as from the history, since a head that has restarted has forgotten
// what it was sent. See scenarios/serve-head-crash.yaml.
func (d *Delivery) Next() Step {
	if d.History == (History{}) {
		if step, ok := d.beginHistory(); ok {
			return step
		}
	}
	switch {
	case d.Wanted.Text == "":
		return Step{Action: Wait}
	case d.sendingHasArrived():
		return Step{Action: Record, History: d.History.AfterAcceptance()}
	case d.History.Corrected != "" && d.History.Shows(d.Wanted) && d.rayShowsWanted():
		settled := d.History
		settled.Corrected = ""
		return Step{Action: Record, History: settled}
	case d.History.Shows(d.Wanted) && !d.headHasForgotten() && !d.capacityDiffers() && !d.wasOverwritten():
		return Step{Action: None}
	case d.onlyIdleBoundsDiffer():
		restated := d.History
		restated.Accepted = d.Wanted.Text
		return Step{Action: Record, History: restated}
	}
	if until := d.earliestSend(); d.Now.Before(until) {
		return Step{Action: Wait, Until: until}
	}
	return d.send()
}

// beginHistory covers a cluster that this operator has not sent anything. It may have a config from KubeRay.
func (d *Delivery) beginHistory() (Step, bool) {
	isEmpty := len(d.Ray.deployed()) == 0
	switch {
	case isEmpty:
		// At a capacity of 0 a config would run nothing, and the next one would cancel its import.
		return Step{Action: Wait}, ptr.Deref(d.Capacity, FullCapacity) == 0
	case d.Wanted.Text != "" && d.rayShowsWanted():
		return Step{Action: Record, History: History{Accepted: d.Wanted.Text}}, true
	default:
		// Only Ray knows the config that KubeRay sent. It stays in force if the wanted one is refused.
		return Step{Action: Record, History: History{Accepted: d.Ray.asConfig(d.reportedOwnCapacity())}}, true
	}
}

// onlyIdleBoundsDiffer reports whether the wanted config has other bounds than the accepted one, yet gives Ray the same
// limits. Sending it would only restart the deployment of its applications.
func (d *Delivery) onlyIdleBoundsDiffer() bool {
	if d.History.Sending != "" || d.History.Shows(d.Wanted) {
		return false
	}
	accepted := Parse(d.History.Accepted)
	if accepted.Written() != d.Wanted.Written() {
		return false
	}
	has, hasErr := accepted.Body(nil)
	wants, wantsErr := d.Wanted.Body(nil)
	return hasErr == nil && wantsErr == nil && bytes.Equal(has, wants)
}

func (d *Delivery) rayShowsWanted() bool {
	return d.Ray.echoes(d.Wanted) && d.Ray.hasCapacity(ptr.Deref(d.wantedCapacity(), FullCapacity))
}

// wasOverwritten reports whether a request that was given up on seems to have arrived after the accepted one. See
// scenarios/services/late-config-is-overruled.yaml.
func (d *Delivery) wasOverwritten() bool {
	return d.History.Overtaken && d.History.Shows(d.Wanted) && !d.rayShowsWanted() && d.Ray.digest() != d.History.Corrected
}

// reportedOwnCapacity is the capacity that Ray reports, unless that is the work of an incremental upgrade.
func (d *Delivery) reportedOwnCapacity() *float64 {
	if d.Capacity != nil {
		return nil
	}
	return d.Ray.Capacity
}

// sendingHasArrived reports whether Ray has applied the config whose request had no clear outcome. The echo alone
// does not say: it holds only the applications, and Ray saves it before it applies them.
func (d *Delivery) sendingHasArrived() bool {
	if d.History.Sending == "" || !d.Ray.echoes(Parse(d.History.Sending)) {
		return false
	}
	if d.History.DeployedBefore == "" {
		// Ray had no applications then, or the history is from a release that did not note the time.
		return !d.Ray.echoes(Parse(d.History.Accepted))
	}
	return d.History.DeployedBefore != d.Ray.lastDeployed()
}

func (d *Delivery) headHasForgotten() bool {
	return len(d.Wanted.Applications) > 0 && len(d.Ray.deployed()) == 0
}

func (d *Delivery) wantedCapacity() *float64 {
	if d.Capacity != nil {
		return new(float64(*d.Capacity))
	}
	return d.Wanted.Capacity
}

func (d *Delivery) capacityDiffers() bool {
	wanted := d.wantedCapacity()
	return wanted != nil && len(d.Wanted.Applications) > 0 && !d.Ray.hasCapacity(*wanted)
}

// lacksWhatItAccepted leaves out a capacity that is yet to be sent.
func (d *Delivery) lacksWhatItAccepted() bool {
	return d.headHasForgotten() || d.wasOverwritten() && !d.capacityDiffers()
}

func (d *Delivery) earliestSend() time.Time {
	switch failures := d.Last.failuresOf(d.Wanted.Text); {
	case failures > 0:
		return d.Last.Ended.Add(retry.After(failures))
	case d.History.Sending != "":
		// The earlier request could otherwise arrive last, and undo this one.
		return d.Last.Ended.Add(inFlight)
	case d.Last.Text == d.Wanted.Text && d.lacksWhatItAccepted():
		// Ray may only be slow to show what it has just accepted.
		return d.Last.Ended.Add(inFlight)
	default:
		return time.Time{}
	}
}

func (d *Delivery) send() Step {
	step := Step{Action: Send, History: d.History, Text: d.Wanted.Text, Capacity: d.Capacity}
	if hasOpenRequest := d.History.Sending != "" || d.Last.isOpen(); hasOpenRequest {
		step.History.Overtaken = true
	}
	step.History.Corrected = ""
	switch {
	case d.History.Shows(d.Wanted) && d.headHasForgotten():
		// If this request fails, the head still has no applications, which shows that without a record.
		return step
	case d.lacksWhatItAccepted() && d.History.Shows(d.Wanted):
		step.History.Corrected = d.Ray.digest()
	case d.History.Shows(d.Wanted):
		step.Action = Resize
	case d.needsFallback():
		step.Text = d.History.Accepted
	}
	step.History.Sending, step.History.DeployedBefore = step.Text, d.Ray.lastDeployed()
	return step
}

// needsFallback reports whether a config that keeps failing leaves a new head without the applications that it had.
func (d *Delivery) needsFallback() bool {
	keepsFailing := d.Last.failuresOf(d.Wanted.Text) >= failuresBeforeFallback
	return keepsFailing && d.headHasForgotten() && len(Parse(d.History.Accepted).Applications) > 0
}
