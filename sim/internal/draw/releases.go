package draw

import (
	"fmt"
	"slices"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

const newestRelease = "2.61.0"

// chooseRelease sometimes runs a story on another release of Ray, which its specs state rightly, wrongly or not at all.
func (d drawing) chooseRelease(s *scenario.Scenario, subjects []subject) {
	if !d.oneIn(3) {
		return
	}
	usesTokens := slices.ContainsFunc(subjects, func(s subject) bool {
		return s.cluster != nil && s.cluster.UsesTokenAuth()
	})
	s.World.Ray = pick(d, d.releaseBetween(52, 61), d.releaseBetween(52, 61), newestRelease)
	if !usesTokens && d.oneIn(2) {
		s.World.Ray = pick(d, d.releaseBetween(37, 51), d.releaseBetween(37, 40))
	}
	for _, subject := range subjects {
		if subject.cluster == nil {
			continue
		}
		if subject.cluster.RayVersion = string(s.World.Ray); !usesTokens {
			subject.cluster.RayVersion = pick(d, string(s.World.Ray), string(s.World.Ray), "", "2.54.0")
		}
		if subject.is(kinds.RayCluster) && rayapi.IsAtLeast(subject.cluster.RayVersion, "2.60") && d.oneIn(2) {
			d.addIdleTermination(subject.object.(*rayv1.RayCluster))
		}
	}
}

func (d drawing) releaseBetween(oldestMinor, newestMinor int) scenario.Release {
	return scenario.Release(fmt.Sprintf("2.%d.0", oldestMinor+d.below(newestMinor-oldestMinor+1)))
}

func (d drawing) addIdleTermination(cluster *rayv1.RayCluster) {
	spec := &cluster.Spec
	// Autoscaling excludes a surge.
	spec.EnableInTreeAutoscaling, spec.UpgradeStrategy = new(true), nil
	spec.AutoscalerOptions = &rayv1.AutoscalerOptions{Version: new(rayv1.AutoscalerV2)}
	spec.IdleTerminationOptions = &rayv1.IdleTerminationOptions{
		TimeoutSeconds: pick[int32](d, 0, 20, 90),
		Policy:         pick(d, "", rayv1.IdleTerminationSuspend, rayv1.IdleTerminationDelete),
	}
}

// misstateReleaseThenSuspend gives a cluster that has run a setting which only a new one is refused for.
func misstateReleaseThenSuspend(d drawing, s subject) []scenario.Step {
	stale := edit(s, scenario.Set("spec.rayVersion", "2.44.1"),
		scenario.Set("spec.headGroupSpec.labels", map[string]string{"tier": "fast"}))
	return append(stale, suspend(d, s)...)
}

func killAutoscaler(d drawing, s subject) []scenario.Step {
	if s.cluster == nil || !s.cluster.Autoscales() {
		return nil
	}
	head := scenario.Pod{Pods: scenario.Pods{Of: d.clusterOf(s).Of, Role: scenario.Head}}
	return []scenario.Step{{KillContainer: &scenario.KillContainer{Pod: head, Container: rayapi.AutoscalerContainer}}}
}

func slowDashboard(d drawing, _ subject) []scenario.Step {
	return fault(scenario.Fault{SetWorld: &scenario.World{DashboardDelay: new(d.seconds(1, 3, 7))}})
}

func resumeIdleCluster(_ drawing, s subject) []scenario.Step {
	if s.cluster == nil || s.cluster.IdleTerminationOptions == nil {
		return nil
	}
	return edit(s, scenario.Set("spec.idleSuspend", false))
}
