package explore

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/raykeeper/raykeeper/sim/internal/invariant"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/simulation"
)

func TestDrawnScenariosHold(t *testing.T) {
	for _, found := range Fuzz(t.Context(), Seeds{First: 1, Runs: 300, Part: Whole, Draw: Draw}, 3, NewTally()) {
		t.Errorf("%v\nShrink it with: simrun fuzz --seed %d --runs 1", found.Violation, found.Seed)
	}
}

// A failure is reported by its seed and saved as a file, so both have to give the same run again.
func TestADrawnScenarioSurvivesItsFile(t *testing.T) {
	for seed := uint64(1); seed <= 60; seed++ {
		text, err := Draw(seed).Scenario.YAML()
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := scenario.Load("drawn.yaml", func(string) ([]byte, error) { return text, nil })
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		drawn := simulation.Run(Draw(seed).Scenario, 0, simulation.Options{})
		replayed := simulation.Run(loaded, 0, simulation.Options{})
		if drawn.TraceHash != replayed.TraceHash {
			t.Errorf("seed %d runs differently from its file:\n%s", seed, text)
		}
	}
}

func load(t *testing.T, steps string) *scenario.Scenario {
	t.Helper()
	const manifest = `
manifests:
  - apiVersion: ray.io/v1
    kind: RayJob
    metadata: {name: train}
    spec:
      entrypoint: sleep 100
      submissionMode: HTTPMode
      backoffLimit: 1
      rayClusterSpec:
        rayVersion: 2.54.0
        authOptions: {mode: token}
        headGroupSpec: {template: {spec: {containers: [{name: ray, image: ray}]}}}
tolerant: true
seed: 1
steps:
`
	s, err := scenario.Load("test.yaml", func(string) ([]byte, error) { return []byte(manifest + steps), nil })
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestShrinkKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	trial := Trial{Scenario: load(t, `
  - wait: 20s
  - lagCache: {by: 1s, for: 5s}
  - wait: 20s
  - crashHead: {of: rayjob/train}
  - restartOperator: {}
  - wait: 3m
  - expect: {driverRuns: {atMost: 1}}
  - wait: 1m`)}
	verdict := trial.Judge()
	if verdict.Violation == nil {
		t.Fatal("the retry should break the expectation")
	}
	shrunk := Shrink(t.Context(), trial, verdict)
	var names []string
	for _, step := range shrunk.Witness.Steps {
		names = append(names, step.Name())
	}
	if !slices.Equal(names, []string{"wait", "crashHead", "wait", "expect"}) ||
		shrunk.Violation.Property != invariant.Step {
		t.Errorf("it ends with the steps %v, which violate %s", names, shrunk.Violation.Property)
	}
	if rayapi.ClusterSpec(shrunk.Witness.Manifests[0]).AuthOptions != nil ||
		rayapi.ClusterSpec(trial.Scenario.Manifests[0]).AuthOptions == nil {
		t.Error("the needless authOptions should go from the result, and stay in the original")
	}
}

func TestAComparisonThatFailsYieldsAFailingScenario(t *testing.T) {
	harmful := comparison{"D1", "with a crash", func(s *scenario.Scenario, _ *simulation.Result) *scenario.Scenario {
		s.Steps = append(s.Steps, scenario.Step{CrashHead: &scenario.Cluster{Of: "rayjob/train"}})
		return s
	}, inWork}
	verdict := Trial{load(t, "  - wait: 1m"), &harmful}.Judge()
	if want := "with a crash, driverRuns is 2, not 1"; verdict.Violation == nil || verdict.Violation.Message != want {
		t.Fatalf("got %v, want %s", verdict.Violation, want)
	}
	if replayed := simulation.Run(verdict.Witness, 0, simulation.Options{}); replayed.Passed() {
		t.Error("the witness passes")
	}
}

func TestSweepStrikesEveryWriteInEveryWay(t *testing.T) {
	s, tally := load(t, "  - await: {driverRuns: 1}"), NewTally()
	whole := SweepOptions{Enough: 1, OneIn: 1}
	if breaches := Sweep(t.Context(), []*scenario.Scenario{s}, whole, tally); len(breaches) > 0 {
		t.Fatal(breaches[0].Violation)
	}
	writes, reached := simulation.Run(s, 0, simulation.Options{}).Writes, tally.Figures().Reached
	for _, how := range sweptFailures {
		if struck := reached["fault/"+string(how)]; struck != writes || writes == 0 {
			t.Errorf("%s struck in %d runs, and there are %d writes", how, struck, writes)
		}
	}
}

func TestSearchReturnsTheLowestHitsOnAnyNumberOfCores(t *testing.T) {
	got := search(t.Context(), 1000, 3, func(i int) (int, bool) { return i, i%7 == 6 })
	if fmt.Sprint(got) != "[6 13 20]" {
		t.Errorf("got %v", got)
	}
}

func BenchmarkFuzzRun(b *testing.B) {
	tally, seed := NewTally(), uint64(0)
	for b.Loop() {
		seed++
		started := time.Now()
		Draw(seed).Judge()
		tally.add(time.Since(started), nil)
	}
	b.ReportMetric(tally.Figures().MedianRunMillis, "median-ms")
}
