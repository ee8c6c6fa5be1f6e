package simulation

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raykeeper/raykeeper/scenarios"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

var (
	update = flag.Bool("update", false, "rewrite the golden transcripts")
	seeds  = flag.Uint64("seeds", 5, "the number of seeds on which each scenario has to pass")
)

const goldenFolder = "../../../scenarios/golden"

func builtIn(t testing.TB) []*scenario.Scenario {
	t.Helper()
	all, err := scenario.LoadFS(scenarios.Files)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func transcript(result *Result) string {
	var text strings.Builder
	_ = result.Timeline.Write(&text)
	return text.String()
}

func TestEveryScenarioPasses(t *testing.T) {
	for _, s := range builtIn(t) {
		t.Run(s.Source.Name, func(t *testing.T) {
			t.Parallel()
			for seed := uint64(1); seed <= *seeds; seed++ {
				if result := Run(s, seed, Options{}); !result.Passed() {
					t.Fatalf("%v\nReplay with: simrun run --seed %d scenarios/%s", result.Violation, seed, s.Source.File)
				}
			}
		})
	}
}

// Scenarios in subfolders have no transcript.
func TestTranscriptsAreGolden(t *testing.T) {
	stale := map[string]bool{}
	files, _ := filepath.Glob(filepath.Join(goldenFolder, "*.txt"))
	for _, file := range files {
		stale[file] = true
	}
	for _, s := range builtIn(t) {
		if strings.Contains(s.Source.File, "/") {
			continue
		}
		result := Run(s, 0, Options{Timeline: true})
		file, got := filepath.Join(goldenFolder, s.Source.Name+".txt"), transcript(&result)
		delete(stale, file)
		if *update {
			if err := os.MkdirAll(goldenFolder, 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := os.ReadFile(file)
		if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
			t.Errorf("%s differs (-golden +now). If that is intended, run `make golden`.\n%s", file, diff)
		}
	}
	for file := range stale {
		if !*update || os.Remove(file) != nil {
			t.Errorf("%s belongs to no scenario", file)
		}
	}
}
