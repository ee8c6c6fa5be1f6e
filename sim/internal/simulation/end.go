package simulation

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/invariant"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/timeline"
)

const (
	// bound is the time within which each stage of the end phase has to come to rest.
	bound = 30 * time.Minute
	// longestStage is the bound for a job whose retries, with their growing delays, take longer.
	longestStage = 2 * time.Hour
	// afterRestart is how long a restarted operator is watched.
	afterRestart = 5 * time.Second
)

// settle is the end phase. The operator's own faults end first, and it has to contain and explain
// the world's. Then those end too, and everything has to converge and stay quiet, even over a restart.
func (r *run) settle() {
	if r.violation != nil {
		return
	}
	r.narrator.Sayf(timeline.Simulator, "the steps are over; the operator is left in peace")
	for _, n := range r.namespaces {
		n.StopTraffic()
	}
	r.Kernel.RunUntil(r.operator.Calm(), nil)
	r.disturbed()
	r.await((*invariant.Monitor).Unexplained)

	r.narrator.Sayf(timeline.Simulator, "every fault is healed")
	for _, n := range r.namespaces {
		n.Heal()
		n.monitor.Healed()
	}
	r.await((*invariant.Monitor).MissedTick)
	for _, n := range r.namespaces {
		n.suspendCronJobs()
	}
	r.awaitRest()
	for _, n := range r.namespaces {
		if n.Ray.Hurry() {
			r.awaitRest()
		}
	}
	if r.violation != nil {
		return
	}

	r.narrator.Sayf(timeline.Simulator, "all is at rest; the operator is restarted once more")
	for _, n := range r.namespaces {
		allowWrites := n.monitor.ForbidWrites()
		defer allowWrites()
	}
	r.operator.Stop()
	r.operator.Start("")
	r.Kernel.RunUntil(afterRestart, nil)
}

// awaitRest looks closely only at a world that has fallen quiet, or has had its time to, since that look is costly.
func (r *run) awaitRest() {
	deadline := r.Kernel.Elapsed() + bound
	r.await(func(m *invariant.Monitor) *invariant.Unmet {
		if restless := m.Restless(); restless != nil && r.Kernel.Elapsed() < deadline {
			return restless
		}
		return m.Unsettled()
	})
}

// await lets time pass until check finds nothing, and makes what it still finds after the bound a violation.
func (r *run) await(unmet func(*invariant.Monitor) *invariant.Unmet) {
	start, check := r.Kernel.Elapsed(), r.inAnyNamespace(unmet)
	for r.violation == nil {
		found, waited := check(), r.Kernel.Elapsed()-start
		isOverdue := waited >= bound && (waited >= longestStage || !r.hasJustEndedAnAttempt())
		switch {
		case found == nil:
			return
		case isOverdue && found.Property == invariant.Pending:
			r.violate(found.Property, "after "+bound.String()+" without a new fault, the run still waits for "+found.String())
		case isOverdue:
			r.violate(found.Property, "after "+bound.String()+" without a new fault, "+found.String())
		default:
			r.Kernel.RunUntil(min(max(waited/8, 3*time.Second), time.Minute), nil)
		}
	}
}

func (r *run) hasJustEndedAnAttempt() bool {
	return slices.ContainsFunc(r.namespaces, func(n namespace) bool { return n.monitor.FollowsAnAttempt() })
}

// suspendCronJobs stops the ticks, which would keep a run from ever settling.
func (n namespace) suspendCronJobs() {
	for _, cronJob := range apiserver.All[*rayv1.RayCronJob](n.API) {
		cronJob = cronJob.DeepCopy()
		cronJob.Spec.Suspend = true
		_, _ = n.API.Update(apiserver.User, cronJob)
	}
}

// tearDown deletes what the user made, which has to leave nothing behind.
func (r *run) tearDown() {
	if r.violation != nil {
		return
	}
	r.narrator.Sayf(timeline.Simulator, "everything is deleted")
	r.disturbed()
	for _, n := range r.namespaces {
		n.deleteEverything()
	}
	r.await((*invariant.Monitor).Remains)
}

func (n namespace) deleteEverything() {
	for _, kind := range kinds.Ray {
		for _, obj := range slices.Clone(n.API.Objects(kind).All()) {
			if metav1.GetControllerOfNoCopy(obj) == nil {
				_ = n.API.Delete(apiserver.User, obj)
			}
		}
	}
}

// lookForOverdueWork lets the monitors look every few seconds, from the first step to the end of the run.
func (r *run) lookForOverdueWork() {
	next, isHindered := kernel.Forever, r.operator.Hindered()
	for _, n := range r.namespaces {
		if isHindered {
			n.monitor.Hindered()
		}
		next = min(next, n.monitor.LookForOverdueWork())
	}
	r.Kernel.After(next, r.lookForOverdueWork)
}
