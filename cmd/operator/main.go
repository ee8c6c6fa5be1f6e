// Command operator runs Raykeeper's controllers against a Kubernetes cluster.
package main

import (
	"os"

	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/raykeeper/raykeeper/operator/manager"
)

// version is set by the Makefile.
var version = "dev"

func main() {
	os.Exit(manager.Main(signals.SetupSignalHandler(), version, os.Args[1:]))
}
