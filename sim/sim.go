// Package sim runs the operator's real controllers in a deterministic simulation of Kubernetes and
// Ray. docs/simulator.md says what is modelled, and docs/scenarios.md how to describe a run.
package sim

import (
	"context"
	"io"

	"github.com/raykeeper/raykeeper/sim/internal/cli"
)

// Main is simrun. It returns the exit status.
func Main(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	return cli.Main(ctx, version, args, stdout, stderr)
}
