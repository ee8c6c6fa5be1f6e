// Command simrun runs the operator in a deterministic simulation of Kubernetes and Ray.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/raykeeper/raykeeper/sim"
)

// version is set by the linker.
var version = "dev"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly end, and the second ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(sim.Main(ctx, version, os.Args[1:], os.Stdout, os.Stderr))
}
