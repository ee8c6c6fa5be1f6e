package draw

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// theme gathers the objects and actions that one part of the operator needs. Drawn from all that there are, they
// would meet in one story of many thousands.
type theme struct {
	subjects func(drawing) []subject
	// prepare changes the settings, and adds the steps that come before the subjects have got going.
	prepare func(drawing, *scenario.Scenario, []subject)
	// options holds the numbers of options that a story may use.
	options []int
	// crowd, if set, selects options of which a story has many.
	crowd   crowd
	actions []action
}

func only(draw func(drawing) subject) func(drawing) []subject {
	return func(d drawing) []subject { return []subject{draw(d)} }
}

func ownJob(d drawing) subject { return d.rayJob("") }

var (
	anything = theme{subjects: drawing.subjects, options: []int{0, 0, 3, 12}}

	// plain has options only from the start. An object that is applied again would lack those that steps have set, and
	// so would not take back their children.
	plain = theme{
		subjects: func(d drawing) []subject {
			if d.oneIn(12) {
				return []subject{d.rayCronJob()}
			}
			return d.subjects()
		},
		options: []int{0, 0, 12},
	}

	optionEdits = theme{
		subjects: func(d drawing) []subject {
			return []subject{pick(d, drawing.rayCluster, drawing.rayCluster, drawing.rayCluster, drawing.rayService, ownJob)(d)}
		},
		prepare: sometimesObstruct, options: []int{1, 2, 4, 16},
		actions: []action{
			changeOption, changeOption, changeOption, changeOption, removeOption, removeOption, deleteChild, annotateChild,
			ofPods(killHead),
		},
	}

	largeGroups = theme{
		subjects: only(drawing.largeCluster), prepare: sometimesIntegrate, options: []int{0, 0, 2},
		actions: []action{
			scale, scale, growThenShrink, changeImage, rollSlowly, rollSlowly, changeStrategy, loseOneHost, loseOneHost,
			failWorkers, failAgainAndAgain, changeHosts, interruptSuspension, limitThenGrow, flicker,
		},
	}

	rollouts = theme{
		subjects: only(drawing.rollingService), options: []int{0, 0, 2},
		actions: []action{
			upgradeAndWait, upgradeAndWait, upgradeWithConfig, upgradeAndRevert, deletePendingMidUpgrade, losePodMidUpgrade,
			changeServeConfig, mixApplications, mixApplications, failServeConfigs, overtakeServeConfig, loseActiveMidUpgrade,
			changeService, changeGateway, changeStrategyMidUpgrade, interruptSuspension, killHead, flicker,
		},
	}

	attempts = theme{
		subjects: only(drawing.failingJob), prepare: shortenJobTimers, options: []int{0, 1, 1, 3},
		actions: []action{
			awaitEnd, awaitEnd, killHead, silenceRay, silenceRay, failSubmitter, failSubmitter, cutLogs, interruptSuspension,
			slowShutdown, changeOption, suspendBetweenAttempts,
		},
	}

	sharedClusters = theme{
		subjects: drawing.lenderAndBorrower, prepare: staggerStarts, options: []int{0, 0, 3},
		actions: []action{
			ofKind(kinds.RayJob, silenceRay), ofKind(kinds.RayJob, silenceRay), ofKind(kinds.RayJob, suspend),
			ofKind(kinds.RayJob, applyTwin), ofKind(kinds.RayJob, deleteObject), ofKind(kinds.RayJob, stopInRay),
			ofKind(kinds.RayJob, replaceJob), ofKind(kinds.RayCluster, disrupt),
		},
	}

	ticks = theme{
		subjects: only(drawing.rayCronJob), options: []int{0, 3, 6},
		actions: []action{lagOverTick, lagOverTick, missTicks, changeSchedule, changeOption, suspend, awaitTicks, awaitTicks},
	}

	takeovers = theme{
		subjects: drawing.subjects, options: []int{0, 0, 4},
		actions: []action{takeOver},
	}
)

// themes lists each as often as it is to be drawn.
var themes = slices.Concat(
	slices.Repeat([]theme{anything}, 8), slices.Repeat([]theme{optionEdits}, 4),
	slices.Repeat([]theme{crowdedSpecs}, 6), slices.Repeat([]theme{childEdits}, 4),
	[]theme{inPlaceEdits, inPlaceEdits, autoscalers, autoscalers, startups, startups}, slices.Repeat([]theme{rollouts}, 3),
	slices.Repeat([]theme{largeGroups}, 3), slices.Repeat([]theme{attempts}, 3),
	[]theme{spotJobs, spotJobs, spotJobs, idleClusters, idleClusters}, slices.Repeat([]theme{steeredRollouts}, 4),
	[]theme{sharedClusters, sharedClusters, ticks, ticks, takeovers, takeovers, lateDependencies},
)

func sometimesIntegrate(d drawing, s *scenario.Scenario, subjects []subject) {
	if s.Operator.BatchScheduler == "" && !s.Operator.Gates["KubernetesWAS"] && d.oneIn(6) {
		d.integrate(s, subjects)
	}
}

func sometimesObstruct(d drawing, s *scenario.Scenario, subjects []subject) {
	if sometimesIntegrate(d, s, subjects); d.oneIn(10) {
		d.occupyName(s, subjects[0])
	}
}

// interruptSuspension clears a suspension while pods are still terminating.
func interruptSuspension(d drawing, s subject) []scenario.Step {
	return slices.Concat(slowShutdown(d, s), edit(s, scenario.Set("spec.suspend", true)),
		[]scenario.Step{{Wait: new(d.around(0.05, 1, 3, 10))}}, edit(s, scenario.Set("spec.suspend", false)))
}

func slowShutdown(d drawing, _ subject) []scenario.Step {
	return fault(scenario.Fault{SetWorld: &scenario.World{Shutdown: new(d.seconds(8, 25))}})
}

// largeCluster has a group that is large enough for a budget in percent, and for a choice of which workers go.
func (d drawing) largeCluster() subject {
	s := d.rayCluster()
	group := &s.cluster.WorkerGroupSpecs[0]
	group.Replicas, group.MinReplicas, group.MaxReplicas = new(pick[int32](d, 3, 3, 4, 5)), nil, nil
	if d.oneIn(40) {
		// This is more than one reconcile creates.
		group.Replicas = new(int32(70))
		return s
	}
	if group.NumOfHosts = pick[int32](d, 1, 1, 2); group.NumOfHosts > 1 {
		group.Replicas, group.MinReplicas = new(int32(2)), new(int32(1))
	}
	if !s.cluster.Autoscales() && d.oneIn(2) {
		amounts := []intstr.IntOrString{
			intstr.FromInt32(1),
			intstr.FromInt32(2),
			intstr.FromString("25%"),
			intstr.FromString("50%"),
		}
		none := intstr.FromInt32(0)
		pace := pick(d, [2]intstr.IntOrString{pick(d, amounts...), none}, [2]intstr.IntOrString{none, pick(d, amounts...)},
			[2]intstr.IntOrString{pick(d, amounts...), pick(d, amounts...)})
		s.cluster.UpgradeStrategy = &rayv1.RayClusterUpgradeStrategy{
			Type:          new(rayv1.ClusterUpgradeRollingUpdate),
			RollingUpdate: &rayv1.RollingUpdateOptions{MaxUnavailable: &pace[0], MaxSurge: &pace[1]},
		}
	}
	return s
}

func resize(s subject, replicas int) []scenario.Step {
	return edit(s, scenario.Set(s.inCluster("workerGroupSpecs[a].replicas"), replicas))
}

// growThenShrink gives a group workers of several ages and stages to choose from.
func growThenShrink(d drawing, s subject) []scenario.Step {
	var obstacle []scenario.Step
	if d.oneIn(2) {
		obstacle = fault(scenario.Fault{SetWorld: d.worldFault()})
	}
	return slices.Concat(obstacle, resize(s, 6), []scenario.Step{d.longPause()}, resize(s, 2+d.below(4)))
}

// limitThenGrow lets a quota admit a part of what is asked for.
func limitThenGrow(d drawing, s subject) []scenario.Step {
	quota := fault(scenario.Fault{SetWorld: &scenario.World{Quota: new(scenario.Limit(4 + d.below(5)))}})
	return slices.Concat(quota, resize(s, 5), []scenario.Step{d.longPause()})
}

// rollSlowly changes the workers' image to one that takes a while to pull, or that never works.
func rollSlowly(d drawing, s subject) []scenario.Step {
	image := pick(
		d,
		scenario.Image{Name: "ray:2", Pull: new(d.seconds(30))},
		scenario.Image{Name: "ray:2", PullFails: true},
	)
	return slices.Concat(fault(scenario.Fault{SetWorld: &scenario.World{Images: []scenario.Image{image}}}),
		edit(s, scenario.Set(s.inCluster("workerGroupSpecs[a].template.spec.containers[0].image"), "ray:2")),
		[]scenario.Step{d.longPause()})
}

func workerOf(s subject, index int) scenario.Pod {
	return scenario.Pod{Pods: scenario.Pods{Of: s.ref(), Role: scenario.Worker, Group: "a"}, Index: index}
}

// loseOneHost takes one pod from a group, and so one host from a replica if that has several.
func loseOneHost(d drawing, s subject) []scenario.Step {
	worker := workerOf(s, d.below(4))
	return pick(d,
		[]scenario.Step{{DeletePod: &scenario.DeletePod{Pod: worker, Force: d.oneIn(2)}}},
		fault(scenario.Fault{EvictPod: &worker}),
		fault(scenario.Fault{LoseNode: &scenario.NodeFault{Pod: worker, For: d.around(50, 400)}}))
}

// failWorkers evicts the oldest worker again and again, which strikes each place of a group in turn.
func failWorkers(d drawing, s subject) (steps []scenario.Step) {
	for range 2 + d.below(7) {
		steps = append(steps, scenario.Step{Fault: scenario.Fault{EvictPod: new(workerOf(s, 0))}},
			scenario.Step{Wait: new(d.seconds(5, 20))})
	}
	return append(steps, d.longPause())
}

// failAgainAndAgain evicts each new head, so that the delay grows to its limit or is forgotten after a long rest.
func failAgainAndAgain(d drawing, s subject) (steps []scenario.Step) {
	heads := scenario.Pods{Of: s.ref(), Role: scenario.Head}
	evict := scenario.Step{Fault: scenario.Fault{EvictPod: &scenario.Pod{Pods: heads}}}
	times := pick(d, 6, 6, 9)
	for failure := range times {
		delay := min(time.Second<<failure, 5*time.Minute)
		steps = append(steps, evict, scenario.Step{Wait: new(scenario.Duration(delay + 5*time.Second))})
	}
	if times == 6 {
		steps = append(steps, scenario.Step{Wait: new(d.seconds(1000))})
	}
	return append(steps, evict)
}

func changeHosts(d drawing, s subject) []scenario.Step {
	return edit(s, scenario.Set(s.inCluster("workerGroupSpecs[a].numOfHosts"), pick(d, 1, 2, 3)))
}

// takeOver hands everything from KubeRay to the operator. KubeRay may have left an edit undone, or not have seen it,
// and another edit may then end what the takeover has spared.
func takeOver(d drawing, s subject) []scenario.Step {
	change := pick(d, ofGroups(changeImage), ofGroups(removeGroup), ofGroups(changeBounds), changeOption, noSteps, noSteps)
	edit := change(d, s)
	leave := fault(scenario.Fault{LeftByKubeRay: &scenario.LeftByKubeRay{}})
	meanwhile := slices.Concat(edit, leave)
	if s.is(kinds.RayService) || d.oneIn(3) {
		meanwhile = slices.Concat(leave, edit)
	}
	return slices.Concat([]scenario.Step{d.longPause(), {StopOperator: &scenario.Empty{}}}, meanwhile,
		[]scenario.Step{{StartOperator: &scenario.StartOperator{}}, d.longPause()}, autoscale(d, s),
		pick(d, noSteps, noSteps, ofGroups(changeLabels))(d, s))
}

func noSteps(drawing, subject) []scenario.Step { return nil }

func removeGroup(_ drawing, s subject) []scenario.Step {
	last := s.cluster.WorkerGroupSpecs[len(s.cluster.WorkerGroupSpecs)-1].GroupName
	return edit(s, scenario.Set[*rayv1.WorkerGroupSpec](s.inCluster("workerGroupSpecs[%s]", last), nil))
}

// flicker takes an edit back before a lagging cache shows it, so that the operator then sees a spec which is no more.
func flicker(d drawing, s subject) []scenario.Step {
	changes := d.choose(s, d.story.options)
	if s.is(kinds.RayCluster) || s.is(kinds.RayService) {
		changes = pick(d, headImage(s, "ray:2"), scenario.Set(s.inCluster("workerGroupSpecs[a].replicas"), 0))
	} else if changes == nil || d.oneIn(2) {
		changes = scenario.Set("spec.suspend", true)
	}
	lag := &scenario.LagCache{Kind: scenario.KindName(kinds.Of(s.object).Name), By: d.seconds(3), For: d.seconds(10)}
	return slices.Concat(
		fault(scenario.Fault{LagCache: lag}),
		edit(s, changes),
		[]scenario.Step{{Wait: new(d.seconds(1))}},
		edit(s, undoOf(s, changes)),
		[]scenario.Step{{Wait: new(d.seconds(5))}},
	)
}
