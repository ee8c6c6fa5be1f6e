package raycluster

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// plan is what one reconcile does to a cluster's pods.
type plan struct {
	deletions  []deletion
	createHead bool
	growth     []growth
	// formed holds the pods of multi-host replicas that have just become whole.
	formed []*corev1.Pod
	// concludesSuspension means that the status is about to say that no pod is left.
	concludesSuspension bool
	// requeueAt is when the decision changes although nothing else has.
	requeueAt time.Time
}

// deletion is pods that go for one cause.
type deletion struct {
	scope deletionScope
	pods  []*corev1.Pod
	cause string
}

// deletionScope chooses the reasons of a deletion's events and conditions.
type deletionScope int

const (
	ofHead deletionScope = iota
	ofWorkers
	ofAll
)

// growth is the replicas that one group lacks.
type growth struct {
	group    *rayv1.WorkerGroupSpec
	replicas []vacancy
}

// vacancy is a replica to create, or to complete if it has a name.
type vacancy struct {
	index int
	name  string
	hosts []int
}

// decide is a pure function of the situation.
func decide(s *situation) plan {
	var next plan
	switch {
	case s.draining():
		next.remove(ofAll, "the cluster is suspended", s.own...)
		next.concludesSuspension = !s.isSuspended() && s.drained()
		next.awaitGrace(s, s.own)
	case s.wantsSuspension(), s.intent.faults.Any():
	case next.recreate(s):
	default:
		next.keepHead(s)
		for i := range s.cluster.Spec.WorkerGroupSpecs {
			next.keepGroup(s, &s.cluster.Spec.WorkerGroupSpecs[i])
		}
		if s.workersAwaitHead() {
			next.growth = nil
		}
		for _, name := range s.removedGroups() {
			if !s.takeover.SparesRemovedGroup(name, s.workers[name]) {
				next.remove(ofWorkers, "the group "+name+" is no longer in the spec", s.workers[name]...)
			}
		}
	}
	return next
}

// workersAwaitHead reports whether no worker may be created yet.
func (s *situation) workersAwaitHead() bool {
	head := s.head()
	if head == nil {
		// Workers would join an earlier cluster's head, or hold their GPUs for as long as that stays.
		return s.predecessor != nil || s.runsEntrypoint()
	}
	// The scheduler does not see a head behind its gate, so workers could take the last room from it.
	return isHeld(head)
}

func (n *plan) keepHead(s *situation) {
	head := s.head()
	for _, other := range s.heads {
		if other != head {
			n.remove(ofHead, "the cluster has an older head", other)
		}
	}
	switch {
	case s.headIsIrreplaceable():
	case head == nil:
		n.createHead = s.predecessor == nil
	case podstate.Dead(head) && n.due(s, s.replaceAt[head.UID]):
		n.remove(ofHead, obstacle.CauseOfDeath(head), head)
	case s.needsFreshAutoscaler(head):
		n.remove(ofHead, obstacle.CauseOfDeath(head)+", and its autoscaler has to start afresh with Ray", head)
	case head.UID == s.idleHead && autoscalerExit(head) != nil:
		n.remove(ofHead, "its autoscaler has exited, and nothing runs on Ray", head)
	}
}

// remove plans the deletion of those pods that are not going already.
func (n *plan) remove(scope deletionScope, cause string, pods ...*corev1.Pod) {
	for _, pod := range pods {
		if podstate.Terminating(pod) {
			continue
		}
		if last := len(n.deletions) - 1; last < 0 || n.deletions[last].scope != scope || n.deletions[last].cause != cause {
			n.deletions = append(n.deletions, deletion{scope: scope, cause: cause})
		}
		last := &n.deletions[len(n.deletions)-1]
		last.pods = append(last.pods, pod)
	}
}

// due reports whether t has come, and plans a reconcile at t if it has not.
func (n *plan) due(s *situation, t time.Time) bool {
	if !s.now.Before(t) {
		return true
	}
	if n.requeueAt.IsZero() || t.Before(n.requeueAt) {
		n.requeueAt = t
	}
	return false
}

// awaitGrace plans a reconcile for when a terminating pod becomes overdue, which no event announces.
func (n *plan) awaitGrace(s *situation, pods []*corev1.Pod) {
	for _, pod := range pods {
		if podstate.Terminating(pod) {
			n.due(s, podstate.GraceEnd(pod))
		}
	}
}

func (n *plan) creates() bool {
	return n.createHead || len(n.growth) > 0
}

func (n *plan) changesPods() bool {
	return n.creates() || len(n.deletions) > 0
}

// needsLiveView reports whether acting on a stale view could do harm. A pod that looks surplus may be
// so only because another has gone unseen, and one that looks missing may only be unseen.
func (n *plan) needsLiveView(s *situation) bool {
	missesOnlyHead := s.headIsIrreplaceable() && s.head() == nil
	reliesOnAbsence := n.creates() || n.concludesSuspension || missesOnlyHead
	mayMissPods := reliesOnAbsence && (!s.view.Complete || s.mayInheritPods)
	createsOnlyHead := n.createHead && s.hasSingleHead()
	return len(n.deletions) > 0 || mayMissPods || createsOnlyHead
}
