package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// Call is one request of the operator's.
type Call struct {
	Verb scenario.Verb
	// Kind is nil for a request to Ray.
	Kind *kinds.Kind
	// Name is the object's, or for Ray that of the Service or the pod that is called.
	Name string
	// Cluster is the cluster that the object is labelled with, if the request carries one.
	Cluster string
}

// IsWrite reports whether the request may change something.
func (c Call) IsWrite() bool { return c.Verb != scenario.Read && c.Verb != scenario.RayRead }

func (c Call) String() string {
	if c.Kind == nil {
		return string(c.Verb) + " at " + c.Name
	}
	return string(c.Verb) + " " + c.Kind.Name + "/" + c.Name
}

type callFault struct {
	scenario.FailCalls
	kind  *kinds.Kind
	until time.Duration
	// lasting means that Heal leaves it, since it waits for one particular write.
	lasting bool
}

func (f *callFault) matches(call Call) bool {
	if f.kind != nil && f.kind != call.Kind {
		return false
	}
	switch f.Verb {
	case "", scenario.AnyWrite:
		return call.IsWrite()
	case scenario.AnyAPI:
		return call.Kind != nil
	case scenario.AnyRay:
		return call.Kind == nil
	}
	return f.Verb == call.Verb
}

// FailCalls disturbs the requests that match.
func (h *Host) FailCalls(step scenario.FailCalls) {
	if step.Count == 0 && step.For == 0 {
		step.Count = 1
	}
	at := len(h.callFaults)
	if at > 0 && h.callFaults[at-1].lasting {
		at--
	}
	h.callFaults = slices.Insert(h.callFaults, at, &callFault{FailCalls: step, kind: kinds.Named(string(step.Kind)), until: h.kernel.Elapsed() + step.For.OrForever()})
}

// FailWrite disturbs one write, counted from 1, whatever is healed before it. If a step's fault strikes that
// write too, this one takes the next, so that the scenario keeps its story.
func (h *Host) FailWrite(nth int, how scenario.Failure, delay time.Duration) {
	h.FailCalls(scenario.FailCalls{How: how, Skip: nth - 1, Delay: scenario.Duration(delay)})
	h.callFaults[len(h.callFaults)-1].lasting = true
}

// Heal ends the faults of requests and caches, and an outage.
func (h *Host) Heal() {
	h.callFaults = slices.DeleteFunc(h.callFaults, func(f *callFault) bool { return !f.lasting })
	for len(h.lags) > 0 {
		h.endLag(h.lags[0])
	}
	if h.comeback.Pending() {
		h.Start("")
	}
}

// Calm is Heal for good: it also drops what FailWrite planned, and starts an operator that was stopped.
// It returns the time for which a request is still being held back.
func (h *Host) Calm() time.Duration {
	h.callFaults = nil
	h.Heal()
	h.Start("")
	return max(h.heldUntil-h.kernel.Elapsed(), 0)
}

// faultFor returns the first fault that strikes a request. Every fault that matches counts it.
func (h *Host) faultFor(call Call) scenario.FailCalls {
	var struck scenario.FailCalls
	h.callFaults = slices.DeleteFunc(h.callFaults, func(f *callFault) bool {
		switch {
		case h.kernel.Elapsed() >= f.until:
			return true
		case !f.matches(call):
		case f.Skip > 0:
			f.Skip--
		case struck.How == "":
			struck = f.FailCalls
			f.Count--
			return f.Count == 0
		}
		return false
	})
	return struck
}

// request says how one call goes.
type request struct {
	Call
	latency time.Duration
	// timeout is how long the caller waits before it gives up with timedOut.
	timeout           time.Duration
	refused, timedOut func() error
	// apply carries the request out, and deliver hands the answer to the caller.
	apply   func() error
	deliver func()
}

// restartDelay is how long a crashed operator stays down unless a fault says otherwise.
const restartDelay = 5 * time.Second

// send yields before the request arrives and again before its answer does.
func (p *process) send(r request) error {
	h, w := p.host, p.running
	if p.dead {
		panic(unwind{})
	}
	if r.IsWrite() {
		h.Writes++
	}
	fault := h.faultFor(r.Call)
	leg := func() time.Duration { return h.random.Between(r.latency/4, r.latency*3/4) }
	crash := func() {
		h.observer.Called(r.Call, fault.How, nil)
		h.Crash(cmp.Or(time.Duration(fault.Delay), restartDelay))
		panic(unwind{})
	}
	how := fault.How
	if how != "" {
		h.slowUntil = max(h.slowUntil, h.kernel.Elapsed()+r.timeout)
	}
	switch how {
	case scenario.CrashBefore:
		crash()
	case scenario.Slow:
		h.heldUntil = max(h.heldUntil, h.kernel.Elapsed()+min(time.Duration(fault.Delay), r.timeout))
		if w.sleep(min(time.Duration(fault.Delay), r.timeout)); time.Duration(fault.Delay) >= r.timeout {
			how, r.timeout = scenario.LoseReply, 0
		}
	}
	w.sleep(leg())

	var err error
	switch how {
	case scenario.Refuse:
		err = r.refused()
	case scenario.Drop:
	default:
		err = r.apply()
	}
	if how == scenario.CrashAfter {
		crash()
	}
	if how == scenario.Drop || how == scenario.LoseReply {
		err = r.timedOut()
		h.observer.Called(r.Call, fault.How, err)
		// A connection may break at any time before the timeout.
		w.sleep(h.random.Between(0, min(r.timeout, 5*time.Second)))
		return err
	}
	h.observer.Called(r.Call, fault.How, err)
	w.sleep(leg())
	if err == nil && r.deliver != nil {
		r.deliver()
	}
	return err
}
