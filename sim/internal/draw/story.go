package draw

import (
	"slices"
	"time"

	"pgregory.net/rapid"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// Story draws a scenario in which edits and faults may come at any moment.
func Story() *rapid.Generator[*scenario.Scenario] {
	return rapid.Custom(func(t *rapid.T) *scenario.Scenario {
		d := drawing{t, &story{}}
		theme := pick(d, themes...)
		hasNeighbours := d.oneIn(6)
		if hasNeighbours {
			theme = plain
		}
		subjects := theme.subjects(d)
		s := d.setting(subjects)
		if theme.prepare != nil {
			theme.prepare(d, s, subjects)
		}
		d.chooseRelease(s, subjects)
		d.equip(s, subjects, pick(d, theme.options...), theme.crowd)
		if hasNeighbours {
			d.story.options = nil
		}
		d.shareNodes(s, subjects)
		d.tell(s, subjects, theme.actions)
		d.addMesh(s, subjects)
		if hasNeighbours {
			d.meetNeighbours(s, subjects)
		}
		d.addNamesakes(s, subjects)
		d.addIdleObjects(s)
		return s
	})
}

// tell draws the steps of a story, more than half of them from its theme's actions if that has any.
func (d drawing) tell(s *scenario.Scenario, subjects []subject, favourites []action) {
	// Each story has only some of the kinds of fault, so that those get to combine.
	hindrances := d.some(operatorFaults)
	enabled := [][]action{d.some(edits), d.some(edits), d.some(workloadFaults), d.some(workloadFaults), hindrances}
	oddsOfHindrance := pick(d, 2, 3, 20)
	if favourites != nil {
		enabled = append(enabled, slices.Repeat([][]action{favourites}, 8)...)
		oddsOfHindrance = pick(d, 3, 20, 20)
	}
	if d.oneIn(oddsOfHindrance + 1) {
		s.Steps = append(s.Steps, d.act(operatorFaults, subjects)...)
	} else if d.oneIn(6) {
		s.Steps = append(s.Steps, fault(scenario.Fault{SetWorld: d.worldFault()})...)
	}
	for _, subject := range subjects {
		s.Steps = slices.Concat(s.Steps, createSharedGateway(subject, &s.World), d.opening(subject))
	}
	for range 1 + d.below(5) {
		if d.oneIn(oddsOfHindrance) {
			s.Steps = append(s.Steps, d.act(hindrances, subjects)...)
		}
		s.Steps = append(s.Steps, d.act(pick(d, enabled...), subjects)...)
		if !d.oneIn(4) {
			s.Steps = append(s.Steps, d.pause())
		}
	}
}

func (d drawing) subjects() []subject {
	switch d.below(32) {
	case 0, 1, 2, 3, 4, 5, 6, 7:
		return []subject{d.rayCluster()}
	case 8, 9, 10, 11, 12, 13, 14, 15:
		return []subject{d.rayService()}
	case 16, 17, 18, 19:
		return d.lenderAndBorrower()
	case 20:
		return []subject{d.rayCluster(), d.rayJob("")}
	default:
		return []subject{d.rayJob("")}
	}
}

// setting returns a scenario without steps.
func (d drawing) setting(subjects []subject) *scenario.Scenario {
	s := &scenario.Scenario{
		Tolerant: true, Seed: uint64(1 + d.below(1<<10)), Operator: scenario.Operator{Gates: map[scenario.Gate]bool{}},
	}
	d.varyOperator(&s.Operator)
	for _, subject := range subjects {
		s.Manifests = append(s.Manifests, subject.object)
		if subject.is(kinds.RayCronJob) {
			s.Operator.Gates["RayCronJob"] = true
		}
		if job, ok := subject.object.(*rayv1.RayJob); ok && job.Spec.Mode() == rayv1.SidecarMode && d.oneIn(4) {
			s.Operator.Gates["SidecarSubmitterRestart"] = true
		}
		if usesRocksDB(subject.cluster) {
			s.Operator.Gates["GCSFaultToleranceEmbeddedStorage"] = true
		}
	}
	switch d.below(24) {
	case 0:
		s.Operator.DeterministicHeadName = new(true)
	case 1:
		s.Operator.HeadClusterIPService = new(true)
	case 2:
		s.Operator.DeleteFinishedJobs = new(true)
	case 3:
		s.Operator.RandomPodDelete = new(true)
	case 4, 5:
		s.Operator.JobCheckTimeout, s.Operator.SubmitterGracePeriod = new(d.seconds(30)), new(d.seconds(30))
	case 6, 7:
		// KubeRay's CRDs refuse the fields that only Raykeeper has.
		if !slices.ContainsFunc(subjects, func(s subject) bool { return s.is(kinds.RayCronJob) || s.is(kinds.RayCluster) }) {
			s.World.CRDs = scenario.KubeRayCRDs
		}
	case 8:
		s.World.GatewayAPI = pick(d, scenario.GatewayAbsent, scenario.GatewayStalled)
	case 9, 10, 11, 12, 13:
		d.integrate(s, subjects)
	}
	return s
}

func usesRocksDB(spec *rayv1.RayClusterSpec) bool {
	if spec == nil || spec.GcsFaultToleranceOptions == nil {
		return false
	}
	return spec.GcsFaultToleranceOptions.Backend == rayv1.GcsBackendRocksDB
}

func (d drawing) some(all []action) []action {
	return slices.DeleteFunc(slices.Clone(all), func(action) bool { return d.oneIn(2) })
}

// act draws one action that applies to one of the subjects, if a few tries find one.
func (d drawing) act(actions []action, subjects []subject) []scenario.Step {
	for try := 0; try < 12 && len(actions) > 0; try++ {
		if steps := pick(d, actions...)(d, pick(d, subjects...)); steps != nil {
			return steps
		}
	}
	return nil
}

func (d drawing) pause() scenario.Step {
	return scenario.Step{Wait: new(d.around(0.01, 0.2, 1, 3, 6, 12, 22, 35, 35, 70))}
}

// longPause is usually long enough for an edit to take effect, and to be looked at.
func (d drawing) longPause() scenario.Step {
	return scenario.Step{Wait: new(d.around(2, 30, 50, 70))}
}

func await(s subject, path fieldpath.Path, value string) scenario.Step {
	return scenario.Step{Await: &scenario.Check{
		Object: s.ref(), Fields: map[fieldpath.Path]scenario.Match{path: scenario.Equals(value)},
		Within: scenario.Duration(time.Minute),
	}}
}

// opening usually lets a subject get going before anything happens to it.
func (d drawing) opening(s subject) []scenario.Step {
	job, isJob := s.object.(*rayv1.RayJob)
	switch {
	case isJob && job.Spec.Suspend:
		return append([]scenario.Step{d.pause()}, edit(s, scenario.Set("spec.suspend", false))...)
	case isJob && job.Spec.Mode() == rayv1.InteractiveMode:
		submit := &scenario.SubmitJob{Cluster: scenario.Cluster{Of: s.ref()}, ID: "mine", Entrypoint: job.Spec.Entrypoint}
		return append([]scenario.Step{await(s, "status.jobDeploymentStatus", "Waiting"), {SubmitJob: submit}},
			edit(s, scenario.Set("spec.jobId", submit.ID))...)
	case s.is(kinds.RayCronJob):
		return []scenario.Step{{Wait: new(d.seconds(50, 59.9, 115))}}
	case d.oneIn(4):
		return []scenario.Step{{Wait: new(d.around(0.01, 0.1, 0.5, 3, 14, 20, 23, 26, 30))}}
	case isJob:
		return []scenario.Step{
			pick(d, await(s, "status.jobStatus", "RUNNING"), await(s, "status.jobStatus", "RUNNING"),
				await(s, "status.jobDeploymentStatus", "Running")),
		}
	case s.is(kinds.RayService):
		return []scenario.Step{await(s, "status.serviceStatus", "Running")}
	default:
		return []scenario.Step{await(s, "status.state", "ready")}
	}
}
