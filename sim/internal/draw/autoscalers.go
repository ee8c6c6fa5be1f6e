package draw

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// autoscalers has clusters whose groups Ray's autoscaler sizes, and whose autoscaler may end for good.
var autoscalers = theme{
	subjects: drawing.autoscaledCluster, options: []int{0, 0, 3},
	actions: []action{
		autoscale, autoscaleThenEdit, ofGroups(suspendGroup), loseAutoscaler, loseAutoscaler, ofGroups(takeOver),
	},
}

func (d drawing) autoscaledCluster() []subject {
	lender := d.rayCluster()
	// Autoscaling excludes a surge.
	lender.cluster.EnableInTreeAutoscaling, lender.cluster.UpgradeStrategy = new(true), nil
	if d.oneIn(4) {
		// Unlike the headless default, such a Service leaves out a head whose autoscaler has exited.
		lender.cluster.HeadGroupSpec.ServiceType = corev1.ServiceTypeNodePort
	}
	if d.oneIn(2) {
		lender.cluster.HeadGroupSpec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	if d.oneIn(3) {
		return []subject{lender, d.rayJob(lender.object.GetName())}
	}
	return []subject{lender}
}

func suspendGroup(d drawing, s subject) []scenario.Step {
	path := s.inCluster("workerGroupSpecs[%s].suspend", s.anyGroup(d))
	return d.thenUndo(edit(s, scenario.Set(path, true)), edit(s, scenario.Set(path, false)))
}

// loseAutoscaler ends the autoscaler of a head that may be busy, and may not be able to say so.
func loseAutoscaler(d drawing, s subject) []scenario.Step {
	kill := killAutoscaler(d, s)
	if kill == nil {
		return nil
	}
	silence := &scenario.BreakDashboard{Cluster: scenario.Cluster{Of: s.ref()}, For: d.seconds(20, 70)}
	return slices.Concat(pick[action](d, useBriefly, useBriefly, noSteps)(d, s),
		pick(d, nil, fault(scenario.Fault{BreakDashboard: silence})), kill, []scenario.Step{d.longPause()})
}
