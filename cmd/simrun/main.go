// Command simrun runs the operator in a deterministic simulation of Kubernetes and Ray.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/raykeeper/raykeeper/sim"
)

// version is set by the linker.
var version = "dev"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly end, and the second ends the process.
	context.AfterFunc(ctx, stop)
	// go install sets no linker flag, but records the module's version.
	if build, ok := debug.ReadBuildInfo(); ok && version == "dev" && build.Main.Version != "" {
		version = build.Main.Version
	}
	os.Exit(sim.Main(ctx, version, os.Args[1:], os.Stdout, os.Stderr))
}
