package manager

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/raykeeper/raykeeper/operator/config"
)

// discover checks that the cluster can do what the configuration asks.
func discover(api *rest.Config, cfg *config.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(api)
	if err != nil {
		return err
	}
	info, err := server.ServerVersion()
	if err != nil {
		return fmt.Errorf("reaching the API server: %w", err)
	}
	running, err := version.ParseGeneric(info.GitVersion)
	if cfg.Gates.SidecarSubmitterRestart && (err != nil || running.LessThan(version.MajorMinor(1, 35))) {
		return fmt.Errorf("the feature gate SidecarSubmitterRestart needs Kubernetes 1.35 or later, and this is %s", info.GitVersion)
	}
	return nil
}
