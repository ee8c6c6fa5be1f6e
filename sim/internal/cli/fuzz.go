package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/raykeeper/raykeeper/sim/internal/explore"
	"github.com/raykeeper/raykeeper/sim/internal/report"
)

type fuzzOptions struct {
	*flags
	runs, findings  int
	limit           time.Duration
	folder          string
	requireCoverage bool
	shrinks         bool
	files           reportFiles
	draw            func(seed uint64) explore.Trial

	isPart bool
	part   explore.Part
	build  string
}

const (
	defaultRuns          = 1000
	saveUsage            = "the folder to which shrunk failures are saved"
	requireCoverageUsage = "fail unless every listed state transition, fault and premise is reached"
)

func newFuzz(common *flags, draw func(seed uint64) explore.Trial) *cobra.Command {
	o := fuzzOptions{flags: common, draw: draw}
	command := &cobra.Command{
		Use:   "fuzz",
		Short: "Hunt for violations in drawn scenarios",
		Long: "Draw scenarios from consecutive seeds and run them on all cores. The first failure is shrunk, " +
			"and saved as an ordinary scenario file.",
		Example: "  simrun fuzz --runs 2000\n  simrun fuzz --time 10m --seed 1000000",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if o.runs < 1 || o.findings < 1 || o.limit < 0 {
				return errors.New("--runs and --findings must be at least 1, and --time must not be negative")
			}
			if o.limit > 0 && !command.Flags().Changed("runs") {
				o.runs = math.MaxInt
			}
			if err := checkPart(o.part); err != nil {
				return err
			}
			o.isPart, o.build = command.Flags().Changed("parts"), buildOf(command.Root().Version)
			return o.fuzz(command.Context(), command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	command.Flags().IntVar(&o.runs, "runs", defaultRuns, "stop after this many runs; with --time alone there is no limit")
	command.Flags().DurationVar(&o.limit, "time", 0, "stop after this long")
	command.Flags().IntVar(&o.findings, "findings", 1, "stop after this many failures")
	command.Flags().StringVar(&o.folder, "save", ".", saveUsage)
	command.Flags().BoolVar(&o.requireCoverage, "require-coverage", false, requireCoverageUsage)
	command.Flags().BoolVar(&o.shrinks, "shrink", true, "shrink each failure to the smallest story that shows it")
	o.files.addTo(command)
	command.Flags().IntVar(&o.part.Of, "parts", explore.Whole.Of,
		"split the runs into `n` parts, make one, and print a line of JSON for simrun merge")
	command.Flags().IntVar(&o.part.Index, "part", explore.Whole.Index, "the `index` of that part, from 0")
	command.MarkFlagsRequiredTogether("part", "parts")
	for _, writesAFile := range []string{"save", "html", "junit"} {
		command.MarkFlagsMutuallyExclusive("parts", writesAFile)
	}
	return command
}

func (o *fuzzOptions) fuzz(ctx context.Context, out, progress io.Writer) error {
	searching, first, tally := ctx, cmp.Or(o.seed, 1), explore.NewTally()
	if o.limit > 0 {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeout(ctx, o.limit)
		defer cancel()
	}
	stop := showProgress(progress, tally)
	seeds := explore.Seeds{First: first, Runs: o.runs, Part: o.part, Draw: o.draw}
	findings := explore.Fuzz(searching, seeds, o.findings, tally)
	stop()
	if ctx.Err() != nil && len(findings) == 0 {
		return fmt.Errorf("interrupted after %d runs, which found no violation", tally.Figures().Runs)
	}

	result := hunt{Figures: tally.Figures(), Findings: []huntFinding{}}
	var stories []report.Run
	for _, found := range findings {
		finding, replayed, err := o.shrink(ctx, found, first)
		if err != nil {
			return err
		}
		result.Findings, stories = append(result.Findings, finding), append(stories, replayed)
	}
	if !o.isPart {
		return o.report(out, &result, stories)
	}
	part := partResult{Part: o.part, hunt: result, Durations: tally.Durations(), Plan: fuzzPlan{
		Build: o.build, Seed: first, Runs: o.runs, Time: o.limit, Findings: o.findings, RequireCoverage: o.requireCoverage,
	}}
	return part.print(out)
}

// shrink returns the smallest story that fails in the same way, and its run.
func (o *fuzzOptions) shrink(
	ctx context.Context, found explore.Finding, first uint64,
) (huntFinding, report.Run, error) {
	shrunk := found.Verdict
	if o.shrinks {
		shrunk = explore.Shrink(ctx, found.Trial, found.Verdict)
	}
	file := filepath.Join(o.folder,
		fmt.Sprintf("fuzz-%s-%d.yaml", strings.ToLower(string(shrunk.Violation.Property)), found.Seed))
	witness := *shrunk.Witness
	witness.About, witness.Source.Name = shrunk.Violation.Message, file
	text, err := witness.YAML()
	if err != nil {
		return huntFinding{}, report.Run{},
			fmt.Errorf("saving the failure of seed %d, %w: %w", found.Seed, shrunk.Violation, err)
	}
	replayed, replay := simulate(&witness, 0, true), "simrun run "+file
	if replayed.Passed {
		// A saved scenario cannot express that another run cost less.
		replay = fmt.Sprintf("simrun fuzz --seed %d --runs 1", found.Seed)
	}
	finding := huntFinding{
		Property: string(shrunk.Violation.Property), Message: shrunk.Violation.Message, Scenario: file, Replay: replay,
		Run: int(found.Seed-first) + 1, Steps: len(witness.Steps), Shrunk: string(text),
	}
	if !o.isPart {
		err = finding.saveIn(o.folder)
	}
	return finding, replayed, err
}

func (o *fuzzOptions) report(out io.Writer, result *hunt, stories []report.Run) error {
	if showsOneFailure := !o.json && len(stories) == 1 && !stories[0].Passed; showsOneFailure {
		if err := stories[0].Timeline.Write(out); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	if len(stories) == 0 {
		stories = []report.Run{{Name: "fuzz", About: fmt.Sprintf("%d runs found no violation.", result.Runs), Passed: true}}
	}
	if err := o.files.write(stories); err != nil {
		return err
	}
	return result.printFuzz(out, o.json, o.requireCoverage)
}

// buildOf adds the commit to a version, if the program knows it.
func buildOf(version string) string {
	if info, isKnown := debug.ReadBuildInfo(); isKnown {
		return version + " " + info.Main.Version
	}
	return version
}
