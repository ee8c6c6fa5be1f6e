package draw

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// This file draws rollouts that are held, promoted, aborted, sized for a load, or short of room.

const ceilingPath = "spec.upgradeStrategy.clusterUpgradeOptions.canaryTrafficPercent"

var steeredRollouts = theme{
	subjects: only(drawing.steeredService), prepare: varyShutdowns, options: []int{0, 0, 0, 2},
	actions: []action{
		holdThenDecide, holdThenDecide, holdThenDecide, abortThenDisturb, abortThenDisturb, moveCeiling, rollOutBadImage,
		upgradeUnderLoad, upgradeUnderLoad, strikeHeadsNode, strikeHeadsNode, upgradeAndWait, upgradeAndRevert,
		deletePendingMidUpgrade, loseActiveMidUpgrade, upgradeWithConfig, upgradeWithConfig, decideTwice,
	},
}

// steeredService has one replica to a worker, so that a step of capacity frees whole pods.
func (d drawing) steeredService() subject {
	s := d.rayService()
	spec := &s.object.(*rayv1.RayService).Spec
	strategy := &rayv1.RayServiceUpgradeStrategy{}
	switch d.below(8) {
	case 0:
		strategy.Type = new(rayv1.ServiceUpgradeRecreate)
	case 1, 2, 3, 4:
		s.cluster.EnableInTreeAutoscaling, strategy = new(true), d.incrementalStrategy()
		s.cluster.AutoscalerOptions = &rayv1.AutoscalerOptions{IdleTimeoutSeconds: new(pick[int32](d, 5, 20))}
		options := strategy.ClusterUpgradeOptions
		options.CanaryTrafficPercent = pick(d, nil, nil, new(int32(0)), new(int32(30)), new(int32(50)))
		if d.oneIn(2) {
			options.MaxSurgePercent, options.MaxUnavailablePercent = new(pick[int32](d, 0, 0, 25)), new(pick[int32](d, 50, 60))
		}
	}
	if strategy.Type == nil || *strategy.Type != rayv1.ServiceUpgradeRecreate {
		strategy.AutoPromotionEnabled, strategy.ProgressDeadlineAbort = pick(d, nil, new(true), new(false), new(false)),
			d.oneIn(3)
	}
	if strategy.ProgressDeadlineAbort || d.oneIn(4) {
		strategy.ProgressDeadlineSeconds = new(pick[int32](d, 20, 90, 90))
	}
	if spec.UpgradeStrategy = strategy; d.oneIn(2) {
		const format = "applications: [{name: shop, import_path: 'v1:app', deployments: [{name: Shop, " +
			"user_config: {sleep: 0.4}, max_replicas_per_node: %d, autoscaling_config: " +
			"{min_replicas: %d, max_replicas: 6, upscale_delay_s: 5, downscale_delay_s: 40}}]}]"
		perNode := 6
		if s.cluster.Autoscales() {
			perNode = pick(d, 2, 6)
		}
		spec.ServeConfigV2 = s.onItsPort(fmt.Sprintf(format, perNode, pick(d, 2, 2, 3)))
	}
	if d.oneIn(6) {
		port := corev1.ServicePort{Name: "serve", Port: rayapi.ServePort(s.cluster), NodePort: 32300}
		spec.ServeService = &corev1.Service{
			Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Ports: []corev1.ServicePort{port}},
		}
	}
	if d.oneIn(3) {
		s.cluster.HeadGroupSpec.PodDisruptionBudget = &rayv1.DisruptionBudget{MinAvailable: new(intstr.FromInt32(1))}
	}
	return s
}

// varyShutdowns usually lets a service leave a node that is drained, and sometimes makes its pods slow to go.
func varyShutdowns(d drawing, s *scenario.Scenario, _ []subject) {
	s.Operator.Gates["RayServiceNodeDrain"] = !d.oneIn(4)
	if d.oneIn(4) {
		s.World.Shutdown = new(d.seconds(25))
	}
}

// underWay starts an upgrade, and lets it come to a hold or make some way.
func underWay(d drawing, s subject) []scenario.Step {
	return append(edit(s, headImage(s, pick(d, "ray:2", "ray:2", "ray:3"))),
		scenario.Step{Wait: new(d.seconds(2, 25, 45, 70, 70))})
}

// tidyAnnotations is what a GitOps tool does to annotations that it has not set.
func tidyAnnotations(d drawing, s subject) []scenario.Step {
	if d.oneIn(2) {
		return nil
	}
	return []scenario.Step{{Wait: new(d.seconds(0.5, 3))}, {Replace: s.ref()}}
}

func holdThenDecide(d drawing, s subject) []scenario.Step {
	decision := pick(d, scenario.Step{Promote: s.ref()}, scenario.Step{Promote: s.ref()}, scenario.Step{Abort: s.ref()})
	return slices.Concat(underWay(d, s), []scenario.Step{decision}, tidyAnnotations(d, s), []scenario.Step{d.longPause()})
}

// decideTwice follows one rollout with another, for which the annotation that decided the first is still there.
func decideTwice(d drawing, s subject) []scenario.Step {
	upgradeTo := func(image string) []scenario.Step {
		return append(edit(s, headImage(s, image)), scenario.Step{Wait: new(d.seconds(45))})
	}
	decision := pick(d, scenario.Step{Promote: s.ref()}, scenario.Step{Promote: s.ref()}, scenario.Step{Abort: s.ref()})
	return slices.Concat(upgradeTo("ray:2"), []scenario.Step{decision, d.longPause()}, upgradeTo("ray:3"))
}

func abortThenDisturb(d drawing, s subject) []scenario.Step {
	hold := func(d drawing, s subject) []scenario.Step {
		path := s.inCluster("suspend")
		return d.thenUndo(edit(s, scenario.Set(path, true)), edit(s, scenario.Set(path, false)))
	}
	return slices.Concat(underWay(d, s), []scenario.Step{{Abort: s.ref()}}, tidyAnnotations(d, s),
		[]scenario.Step{d.pause()}, pick[action](d, hold, hold, strikeHeadsNode, changeServeConfig, upgradeAndRevert)(d, s))
}

func moveCeiling(d drawing, s subject) []scenario.Step {
	if upgradeOptionsOf(s) == nil {
		return nil
	}
	move := func() []scenario.Step {
		ceiling := pick(d, nil, new(int32(0)), new(int32(10)), new(int32(60)))
		return append(edit(s, scenario.Set(ceilingPath, ceiling)), scenario.Step{Wait: new(d.seconds(5, 40))})
	}
	return slices.Concat(underWay(d, s), []scenario.Step{{Promote: s.ref()}, d.pause()}, move(), move())
}

func rollOutBadImage(d drawing, s subject) []scenario.Step {
	failure := fault(scenario.Fault{SetWorld: &scenario.World{Images: []scenario.Image{{Name: "ray:3", PullFails: true}}}})
	// An edit meanwhile starts the progress deadline anew.
	meanwhile := pick(d, nil, append([]scenario.Step{{Wait: new(d.seconds(15))}}, changeServeConfig(d, s)...))
	return slices.Concat(failure, edit(s, headImage(s, "ray:3")), meanwhile,
		[]scenario.Step{{Wait: new(d.seconds(30, 130))}})
}

func upgradeUnderLoad(d drawing, s subject) []scenario.Step {
	load := []scenario.Step{{StartTraffic: &scenario.Traffic{To: s.ref(), Rate: 20}}, {Wait: new(d.seconds(60))}}
	upgrade := underWay(d, s)
	if config := s.object.(*rayv1.RayService).Spec.ServeConfigV2; d.oneIn(3) {
		// The new cluster may then have fewer replicas than the old one runs.
		upgrade[0] = edit(s, headImage(s, "ray:2"),
			setServeConfig(strings.Replace(config, "max_replicas: 6", "max_replicas: 3", 1)))[0]
	}
	return slices.Concat(load, upgrade,
		[]scenario.Step{{Promote: s.ref()}, {Wait: new(d.seconds(60, 120))}, {StopTraffic: &scenario.Empty{}}})
}

func strikeHeadsNode(d drawing, s subject) []scenario.Step {
	of := s.ref() + pick[scenario.Ref](d, "", "", "", "/pending")
	node := &scenario.NodeFault{
		Pod: scenario.Pod{Pods: scenario.Pods{Of: of, Role: scenario.Head}}, For: d.around(30, 75, 100, 400),
	}
	strike := pick(d, scenario.Fault{LoseNode: node}, scenario.Fault{PartitionNode: node}, scenario.Fault{DrainNode: node})
	steps := append(fault(strike), scenario.Step{Wait: new(d.seconds(20, 130))})
	if d.oneIn(2) {
		return steps
	}
	return append(underWay(d, s), steps...)
}
