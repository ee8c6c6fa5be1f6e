package manager

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
)

// discover checks that the cluster can do what the settings ask, and adapts them to OpenShift.
func discover(api *rest.Config, s *settings.Settings) error {
	server, err := discovery.NewDiscoveryClientForConfig(api)
	if err != nil {
		return err
	}
	info, err := server.ServerVersion()
	if err != nil {
		return fmt.Errorf("reaching the API server: %w", err)
	}
	running, err := version.ParseGeneric(info.GitVersion)
	if s.Operator.Gates.SidecarSubmitterRestart && (err != nil || running.LessThan(version.MajorMinor(1, 35))) {
		return fmt.Errorf("the feature gate SidecarSubmitterRestart needs Kubernetes 1.35 or later, and this is %s", info.GitVersion)
	}
	groups, err := server.ServerGroups()
	if err != nil {
		return fmt.Errorf("listing the API groups: %w", err)
	}
	s.Operator.Routes = !s.IngressOnOpenShift && slices.ContainsFunc(groups.Groups, func(group metav1.APIGroup) bool {
		return slices.Contains([]string{"route.openshift.io", "security.openshift.io", "config.openshift.io"}, group.Name)
	})
	return nil
}
