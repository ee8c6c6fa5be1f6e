package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/raykeeper/raykeeper/sim/internal/explore"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

var timings = cmpopts.IgnoreFields(explore.Figures{}, "Seconds", "RunsPerSecond", "MedianRunMillis")

func TestMergedPartsReportWhatOneFuzzDoes(t *testing.T) {
	fuzz := []string{"fuzz", "--seed", "5", "--runs", "36", "--require-coverage"}
	whole := simrun(t, append(fuzz, "--json")...)
	var logs string
	for _, index := range []string{"1", "0"} {
		part := simrun(t, append(fuzz, "--part", index, "--parts", "2")...)
		part.has(t, 0)
		logs += part.stdout + part.stderr
	}
	merged := simrun(t, "merge", "--json", file(t, "logs", logs))
	merged.has(t, 1, `"runs": 36`, "unreached")
	if diff := cmp.Diff(decode[hunt](t, whole.stdout), decode[hunt](t, merged.stdout), timings); diff != "" {
		t.Error(diff)
	}
}

// fuzzFailingAt fuzzes short stories, of which those with the given seeds fail.
func fuzzFailingAt(t *testing.T, seeds map[uint64]bool, args ...string) string {
	t.Helper()
	command := newFuzz(&flags{json: true}, func(seed uint64) explore.Trial {
		story := fmt.Sprintf("seed: %d\nsteps:\n  - wait: 1s\n", seed)
		if seeds[seed] {
			story += "  - expect: {headsCreated: 1}\n"
		}
		loaded, err := scenario.Load("drawn.yaml", func(string) ([]byte, error) { return []byte(story), nil })
		if err != nil {
			t.Error(err)
		}
		return explore.Trial{Scenario: loaded}
	})
	var stdout strings.Builder
	command.SilenceErrors, command.SilenceUsage = true, true
	command.SetOut(&stdout)
	command.SetArgs(args)
	if err := command.ExecuteContext(t.Context()); !errors.Is(err, errFailed) {
		t.Fatalf("%v ended with %v", args, err)
	}
	return stdout.String()
}

func TestMergeSavesTheFailuresOfTheLowestSeeds(t *testing.T) {
	t.Chdir(t.TempDir())
	failing, fuzz := map[uint64]bool{3: true, 20: true, 35: true, 50: true}, []string{"--runs", "64", "--findings", "3"}
	first := file(t, "0", fuzzFailingAt(t, failing, append(fuzz, "--parts", "2", "--part", "0")...))
	second := file(t, "1", fuzzFailingAt(t, failing, append(fuzz, "--parts", "2", "--part", "1")...))
	if written, _ := os.ReadDir("."); len(written) > 0 {
		t.Errorf("a part, whose disk is read-only, wrote %v", written)
	}
	merged := simrun(t, "merge", "--json", "--save", "found", first, second)
	merged.has(t, 1, `"violations": 3`)
	if err := os.Rename("found", "merged"); err != nil {
		t.Fatal(err)
	}

	whole := decode[hunt](t, fuzzFailingAt(t, failing, append(fuzz, "--save", "found")...))
	if diff := cmp.Diff(whole.Findings, decode[hunt](t, merged.stdout).Findings); diff != "" {
		t.Error(diff)
	}
	for _, found := range whole.Findings {
		saved := filepath.Join("merged", filepath.Base(found.Scenario))
		if read(t, saved) != read(t, found.Scenario) {
			t.Errorf("%s differs from %s", saved, found.Scenario)
		}
		simrun(t, "run", saved).has(t, 1)
	}
}

func TestMergeRefusesWhatIsNotOneWholeFuzz(t *testing.T) {
	part := func(args ...string) string {
		return simrun(t, append([]string{"fuzz", "--runs", "1", "--parts", "3"}, args...)...).stdout
	}
	first, second, third := part("--part", "0"), part("--part", "1"), part("--part", "2")
	simrun(t, "merge", file(t, "logs", third+first+second)).has(t, 0, "1 runs, 0 violations")
	for says, logs := range map[string]string{
		"no part to merge":         "",
		"these are missing: [0 2]": second,
		"part 1 is given twice":    first + second + second + third,
		"not parts of one fuzz":    first + second + part("--part", "2", "--seed", "7"),
		"Build:other":              first + second + strings.Replace(third, `"build":"`, `"build":"other`, 1),
		"interrupted after":        first + "interrupted after 3 runs\n",
		"not the result of a part": first[:len(first)/2],
		"--parts N` did not print": `{"runs": 1}`,
	} {
		simrun(t, "merge", file(t, "logs", logs)).has(t, 2, says)
	}
	simrun(t, "fuzz", "--part", "2", "--parts", "2").has(t, 2, "--part from 0")
	simrun(t, "fuzz", "--parts", "2").has(t, 2, "must all be set")
	simrun(t, "fuzz", "--part", "0", "--parts", "2", "--save", "a").has(t, 2, "none of the others")
}
