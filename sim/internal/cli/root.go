// Package cli holds simrun's commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/raykeeper/raykeeper/internal/terminal"
	"github.com/raykeeper/raykeeper/sim/internal/explore"
	"github.com/raykeeper/raykeeper/sim/internal/report"
	"github.com/raykeeper/raykeeper/sim/internal/timeline"
)

// errFailed means that something did not hold, and that the command has said what.
var errFailed = errors.New("something did not hold")

// flags are those that every command takes.
type flags struct {
	// seed is zero unless one was asked for.
	seed uint64
	json bool
}

// Main runs a command, and returns the exit status: 0 if all held, 1 if something did not, and 2 for
// bad usage or input.
func Main(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	// A run keeps little and allocates much. Memory that is never touched makes the collector run
	// seldom, and unlike a higher GOGC it does not multiply the heap of a large run.
	defer runtime.KeepAlive(make([]byte, 96<<20))
	var common flags
	root := &cobra.Command{
		Use:     "simrun",
		Short:   "Run the Raykeeper operator in a deterministic simulation of Kubernetes and Ray",
		Example: "  simrun check my-job.yaml\n  simrun run sidecar-head-deleted\n  simrun fuzz --runs 2000",
		Version: version,
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			if !common.json && terminal.WantsColour(stdout) {
				command.SetOut(report.Coloured(stdout))
			}
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Uint64Var(&common.seed, "seed", 0, "the seed to start from, instead of the scenario's own or 1")
	root.PersistentFlags().BoolVar(&common.json, "json", false, "print the result as JSON")
	root.AddCommand(newRun(&common), newSweep(&common), newFuzz(&common, explore.Draw), newMerge(&common),
		newCheck(&common), newReplay(&common), newSchema())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	default:
		fmt.Fprintln(stderr, timeline.Printable(err.Error()))
		return 2
	}
}
