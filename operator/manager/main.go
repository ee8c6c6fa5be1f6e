// Package manager hosts the controllers under controller-runtime, against a real cluster.
package manager

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
)

// Main runs the operator until ctx ends. It returns the exit status of the process: 2 for bad
// settings, and 1 for any other failure, such as a lost Lease.
func Main(ctx context.Context, version string, args []string) int {
	s, err := settings.Load(args, os.Getenv, os.Stdout)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		return 2
	case s.PrintVersion:
		fmt.Println("raykeeper", version)
		return 0
	}
	logger, err := newLogger(s.Logs, os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	log.SetLogger(logger)
	klog.SetLogger(logger)

	// KubeRay trusts the hashes of objects that carry its own version, so ours must never look like one.
	s.Operator.Version = "raykeeper-" + version
	logger.Info("Starting Raykeeper", "version", version, "namespaces", s.Namespaces, "gates", s.Operator.Gates)
	if s.Shard.Name != "" {
		logger.Info("Taking only the objects of a shard", "shard", s.Shard.Name, "selector", s.Shard.Selector.String())
	}
	for _, what := range s.Ignored {
		logger.Info("Ignoring " + what)
	}
	if err := run(ctx, s); err != nil {
		logger.Error(err, "Raykeeper has stopped")
		return 1
	}
	return 0
}
