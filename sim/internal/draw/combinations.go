package draw

import (
	"maps"
	"slices"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// Many bugs need two options together, or one option set in two ways one after the other. With a few options drawn for
// each story, a given pair would meet once in a hundred thousand. The themes of this file use many at a time.

var (
	crowdedSpecs = theme{
		subjects: func(d drawing) []subject {
			return []subject{pick(d, drawing.rayCluster, drawing.rayCluster, ownJob, ownJob, drawing.rayService)(d)}
		},
		prepare: oftenIntegrate, options: []int{0}, crowd: allBut("manager", "deadlines", "schedulingGates", "groupSuspend"),
		actions: []action{
			ofGroups(changeManyOptions), ofGroups(changeManyOptions), deleteChild, deleteChild, loseOneHost,
			drainSlowly, ofGroups(scale), killHead, suspend, editOwnCluster,
		},
	}

	// childEdits changes what reaches a cluster's children without a new pod.
	childEdits = theme{
		subjects: only(drawing.rayCluster), prepare: sometimesOnOpenShift, options: []int{0},
		crowd: named("headService", "headServiceAnnotations", "headPorts", "ingress", "serveService", "metadata",
			"networkPolicy", "disruptionBudget", "hosts", "bounds", "account", "groupSuspend"),
		actions: []action{changeOption, changeManyOptions, changeManyOptions, deleteChild, annotateChild},
	}

	// inPlaceEdits changes what reaches a service's cluster and Services without an upgrade.
	inPlaceEdits = theme{
		subjects: only(drawing.rollingService), options: []int{0},
		crowd: named("serveServiceBase", "deletionDelay", "disruptionBudget", "tolerations", "bounds", "groupScaling",
			"metadata"),
		actions: []action{
			changeOption, changeManyOptions, changeManyOptions, changeService, changeGateway, deleteChild, gateScaling,
		},
	}
)

// A crowd selects options by name.
type crowd func(name string) bool

func named(names ...string) crowd {
	return func(name string) bool { return slices.Contains(names, name) }
}

// allBut leaves out the options that would keep a subject from getting far enough to show the others.
func allBut(names ...string) crowd {
	return func(name string) bool { return !slices.Contains(names, name) }
}

func oftenIntegrate(d drawing, s *scenario.Scenario, subjects []subject) {
	if s.Operator.BatchScheduler == "" && !s.Operator.Gates["KubernetesWAS"] && d.oneIn(4) {
		d.integrate(s, subjects)
	}
}

func sometimesOnOpenShift(d drawing, s *scenario.Scenario, _ []subject) {
	if d.oneIn(4) {
		s.Operator.OpenShift = new(true)
	}
}

// addCrowd lets a story use all the options of a crowd, and gives each subject about half of them.
func (d drawing) addCrowd(subjects []subject, selects crowd) {
	for _, name := range slices.Sorted(maps.Keys(tables().byName)) {
		if selects(name) {
			d.story.options = append(d.story.options, tables().byName[name])
		}
	}
	for _, s := range subjects {
		for _, each := range d.story.options {
			if d.oneIn(2) {
				continue
			}
			if changes := d.choose(s, []option{each}); keepsValid(&d.story.config, s.object, changes) {
				utilruntime.Must(changes.Apply(s.object))
			}
		}
	}
}

// changeManyOptions makes one edit that sets some options otherwise and removes others, and often takes it back.
func changeManyOptions(d drawing, s subject) []scenario.Step {
	edited := s
	edited.object = kinds.DeepCopy(s.object)
	var steps, undo []scenario.Step
	for range min(len(d.story.options), 8) {
		changes := d.choose(s, d.story.options)
		if d.oneIn(3) {
			changes = removalOf(edited, changes)
		}
		if len(changes) > 0 && keepsValid(&d.story.config, edited.object, changes) {
			// Paths may overlap, so each option is a step of its own. No time passes between them.
			steps, undo = append(steps, edit(s, changes)...), append(edit(s, undoOf(edited, changes)), undo...)
			utilruntime.Must(changes.Apply(edited.object))
		}
	}
	if steps == nil || d.oneIn(2) {
		return steps
	}
	return slices.Concat(steps, []scenario.Step{d.longPause()}, undo)
}

// drainSlowly deletes a worker that takes its time to go, which a replacement may or may not have to wait for.
func drainSlowly(d drawing, s subject) []scenario.Step {
	return append(slowShutdown(d, s), scenario.Step{DeletePod: &scenario.DeletePod{Pod: workerOf(s, 0)}}, d.pause())
}

// editOwnCluster edits the cluster of a job, whose own head Service has to follow.
func editOwnCluster(d drawing, s subject) []scenario.Step {
	if !s.is(kinds.RayJob) {
		return nil
	}
	changes := pick(d,
		scenario.Set("spec.headServiceAnnotations", map[string]string{"example.com/internal": "edited"}),
		scenario.Set("spec.headGroupSpec.serviceType", "NodePort"),
		scenario.Set("spec.headGroupSpec.podDisruptionBudget", (*rayv1.DisruptionBudget)(nil)))
	return []scenario.Step{{Edit: &scenario.Edit{Object: s.ref() + "/cluster", Set: changes}}, d.longPause()}
}
