package draw

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// An action draws the steps of one thing that happens to a subject, or none if it cannot happen to that one.
type action func(d drawing, s subject) []scenario.Step

func edit(s subject, changes ...scenario.Changes) []scenario.Step {
	all := scenario.Changes{}
	for _, change := range changes {
		maps.Copy(all, change)
	}
	return []scenario.Step{{Edit: &scenario.Edit{Object: s.ref(), Set: all}}}
}

func (s subject) inCluster(format string, args ...any) fieldpath.Path {
	return s.clusterPath + "." + fieldpath.Path(fmt.Sprintf(format, args...))
}

func (s subject) anyGroup(d drawing) string {
	return pick(d, s.cluster.WorkerGroupSpecs...).GroupName
}

// ofGroups limits an action to clusters and services. An edit to a job's cluster waits for its next attempt.
func ofGroups(do action) action {
	return func(d drawing, s subject) []scenario.Step {
		if !s.is(kinds.RayCluster) && !s.is(kinds.RayService) {
			return nil
		}
		return do(d, s)
	}
}

func ofKind(kind *kinds.Kind, do action) action {
	return func(d drawing, s subject) []scenario.Step {
		if !s.is(kind) {
			return nil
		}
		return do(d, s)
	}
}

// edits are what users and other controllers write.
var edits = []action{
	ofGroups(scale), ofGroups(changeImage), ofGroups(changeImage), ofGroups(changeGroups), ofGroups(changeBounds),
	ofGroups(changeLabels), suspend, suspend, queue, autoscale, autoscale, autoscaleThenEdit,
	deleteObject, deleteInOutage, invalidate,
	ofKind(kinds.RayCluster, misstateReleaseThenSuspend),
	changeOption, changeOption, removeOption, deleteChild, deleteChild, annotateChild, interruptSuspension, flicker,

	ofKind(kinds.RayCluster, changeStrategy),
	ofKind(kinds.RayJob, stopInRay),
	ofKind(kinds.RayJob, replaceJob), ofKind(kinds.RayJob, applyTwin),
	ofKind(kinds.RayService, changeServeConfig), ofKind(kinds.RayService, upgradeWithConfig),
	ofKind(kinds.RayService, upgradeAndRevert), ofKind(kinds.RayService, upgradeWithConfig),
	ofKind(kinds.RayService, upgradeAndRevert), ofKind(kinds.RayService, changeService),
	ofKind(kinds.RayService, failServeConfigs),
	ofKind(kinds.RayService, killHeadSidecar), ofKind(kinds.RayService, gateScaling), changeGateway,
	ofKind(kinds.RayService, replaceServiceOrCluster),
	ofKind(kinds.RayService, loseActiveMidUpgrade), ofKind(kinds.RayService, changeStrategyMidUpgrade),
}

func scale(d drawing, s subject) []scenario.Step {
	return edit(s, scenario.Set(s.inCluster("workerGroupSpecs[%s].replicas", s.anyGroup(d)), d.below(5)))
}

func headImage(s subject, image string) scenario.Changes {
	return scenario.Set(s.inCluster("headGroupSpec.template.spec.containers[0].image"), image)
}

func changeImage(d drawing, s subject) []scenario.Step {
	image := pick(d, "ray:2", "ray:2", "ray:3", "ray:1")
	if d.oneIn(3) {
		return edit(s, headImage(s, image))
	}
	return edit(s,
		scenario.Set(s.inCluster("workerGroupSpecs[%s].template.spec.containers[0].image", s.anyGroup(d)), image))
}

func changeGroups(d drawing, s subject) []scenario.Step {
	switch d.below(3) {
	case 0:
		group := d.group("extra")
		group.Template.Spec.RestartPolicy = ""
		return edit(s, scenario.Set(s.inCluster("workerGroupSpecs[extra]"), group))
	case 1:
		return edit(s, scenario.Set(s.inCluster("workerGroupSpecs[%s].suspend", s.anyGroup(d)), d.oneIn(2)))
	default:
		return edit(s, scenario.Set[*rayv1.WorkerGroupSpec](s.inCluster("workerGroupSpecs[%s]", s.anyGroup(d)), nil))
	}
}

func changeBounds(d drawing, s subject) []scenario.Step {
	group := s.anyGroup(d)
	return edit(s, pick(d,
		scenario.Set(s.inCluster("workerGroupSpecs[%s].minReplicas", group), 2),
		scenario.Set(s.inCluster("workerGroupSpecs[%s].maxReplicas", group), pick(d, 1, 4)),
		scenario.Set(s.inCluster("workerGroupSpecs[%s].template.spec.tolerations", group), []corev1.Toleration{
			{Key: "spot", Operator: "Exists"},
		})))
}

func changeLabels(_ drawing, s subject) []scenario.Step {
	return edit(s, scenario.Set(s.inCluster("headGroupSpec.template.metadata.labels[%s]", rayv1.AppNameLabel), "mine"))
}

func changeStrategy(d drawing, s subject) []scenario.Step {
	return edit(s, scenario.Set("spec.upgradeStrategy", d.clusterStrategy(s.cluster.Autoscales())))
}

// thenUndo usually follows a change with its reversal, a moment or a while later.
func (d drawing) thenUndo(do, undo []scenario.Step) []scenario.Step {
	if d.oneIn(4) {
		return do
	}
	return append(append(do, d.pause()), undo...)
}

func suspend(d drawing, s subject) []scenario.Step {
	return d.thenUndo(edit(s, scenario.Set("spec.suspend", true)), edit(s, scenario.Set("spec.suspend", false)))
}

func autoscale(d drawing, s subject) []scenario.Step {
	if s.cluster == nil || !s.cluster.Autoscales() || len(s.cluster.WorkerGroupSpecs) == 0 {
		return nil
	}
	return fault(scenario.Fault{
		Autoscale: &scenario.Autoscale{Cluster: d.clusterOf(s), Group: s.anyGroup(d), To: int32(d.below(5))},
	})
}

// autoscaleThenEdit makes the autoscaler and the user write to one cluster.
func autoscaleThenEdit(d drawing, s subject) []scenario.Step {
	steps := autoscale(d, s)
	if steps == nil {
		return nil
	}
	return append(append(steps, d.pause()), ofGroups(pick[action](d, changeGroups, changeBounds, scale))(d, s)...)
}

func deleteObject(d drawing, s subject) []scenario.Step {
	return d.thenUndo([]scenario.Step{{Delete: s.ref()}}, []scenario.Step{{Apply: scenario.Manifests{s.object}}})
}

// deleteInOutage lets the operator come back to a deletion whose time may have run out.
func deleteInOutage(d drawing, s subject) []scenario.Step {
	outage := &scenario.Outage{For: d.seconds(20, 320)}
	return append(fault(scenario.Fault{Outage: outage}), scenario.Step{Delete: s.ref()})
}

func stopInRay(_ drawing, s subject) []scenario.Step {
	return []scenario.Step{{StopJob: s.ref()}}
}
