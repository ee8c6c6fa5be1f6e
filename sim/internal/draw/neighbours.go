package draw

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// neighbours are what other controllers and tools do to an object.
var neighbours = []action{queue, queue, requeue, restore, restore, orphan, orphan, replace, ofPods(killProxy)}

// addMesh gives one story in ten a service mesh.
func (d drawing) addMesh(s *scenario.Scenario, subjects []subject) {
	if s.World.Mesh = d.oneIn(10); s.World.Mesh {
		s.Steps = d.insert(s.Steps, d.act([]action{ofPods(killProxy)}, subjects))
	}
}

// meetNeighbours gives a story a few of their steps.
func (d drawing) meetNeighbours(s *scenario.Scenario, subjects []subject) {
	for range 1 + d.below(2) {
		s.Steps = d.insert(s.Steps, append(d.act(neighbours, subjects), d.pause()))
	}
	for _, subject := range subjects {
		// A driver that should have been stopped is noticed only if it does not end by itself first.
		if job, isJob := subject.object.(*rayv1.RayJob); isJob && d.oneIn(3) {
			job.Spec.Entrypoint = entrypoint(3000, 0)
		}
		if mayBeQueued(subject) && d.oneIn(2) {
			enqueue(subject)
			s.Steps = append(fault(scenario.Fault{Admit: subject.ref()}), s.Steps...)
		}
	}
}

// enqueue labels an object for a queue, and suspends it as Kueue's webhook does.
func enqueue(s subject) {
	s.object.SetLabels(labels.Merge(s.object.GetLabels(), labels.Set{rayv1.KueueQueueLabel: "team"}))
	if job, ok := s.object.(*rayv1.RayJob); ok {
		job.Spec.Suspend = true
	} else {
		s.cluster.Suspend = new(true)
	}
}

// insert puts steps somewhere in the later half of a story, by when its subjects have mostly got going.
func (d drawing) insert(story, steps []scenario.Step) []scenario.Step {
	return slices.Insert(story, len(story)-d.below(len(story)/2+1), steps...)
}

// mayBeQueued is false where the queue's label would make a spec invalid.
func mayBeQueued(s subject) bool {
	return s.cluster != nil && ptr.Deref(s.cluster.UpgradeStrategy, rayv1.RayClusterUpgradeStrategy{}).RollingUpdate == nil
}

func (d drawing) chooseFlavor() []scenario.Step {
	return fault(scenario.Fault{SetWorld: &scenario.World{Flavor: pick(d, "default", "spot", "reserved")}})
}

func queue(d drawing, s subject) []scenario.Step {
	if s.cluster == nil {
		return nil
	}
	admit := append(d.chooseFlavor(), fault(scenario.Fault{Admit: s.ref()})...)
	return d.thenUndo(fault(scenario.Fault{Preempt: s.ref()}), admit)
}

func requeue(d drawing, s subject) []scenario.Step {
	if s.cluster == nil {
		return nil
	}
	again := append(d.chooseFlavor(), fault(scenario.Fault{Requeue: s.ref()})...)
	return d.thenUndo(slices.Concat(ofGroups(scale)(d, s), again), slices.Concat(d.chooseFlavor(), again[1:]))
}

func restore(d drawing, s subject) []scenario.Step {
	without := pick(d, nil, nil, []scenario.KindName{"pod", "job"})
	if !s.is(kinds.RayCluster) && d.oneIn(6) {
		without = []scenario.KindName{"pod", "raycluster", "secret"}
	}
	return fault(scenario.Fault{Restore: &scenario.Restore{Object: s.ref(), Without: without}})
}

func orphan(d drawing, s subject) []scenario.Step {
	gone := &scenario.Check{Object: s.ref(), Exists: new(false), Within: scenario.Duration(time.Minute)}
	return d.thenUndo(append(fault(scenario.Fault{Orphan: s.ref()}), scenario.Step{Await: gone}),
		[]scenario.Step{{Apply: scenario.Manifests{s.object}}})
}

func replace(d drawing, s subject) []scenario.Step {
	if hasChild := s.cluster != nil && !s.is(kinds.RayCluster); hasChild && !d.oneIn(3) {
		return []scenario.Step{{Replace: s.ref() + "/cluster"}}
	}
	return []scenario.Step{{Replace: s.ref()}}
}

func killProxy(d drawing, s subject) []scenario.Step {
	return []scenario.Step{{KillContainer: &scenario.KillContainer{Pod: d.podOf(s), Container: rayapi.ProxyContainer}}}
}
