package draw

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

const (
	gatewayClass      = "edge"
	sharedGatewayName = "shared"
)

// sharedGateway is a Gateway that somebody else runs, and that a service may attach its route to.
func sharedGateway() *gatewayv1.Gateway {
	return &gatewayv1.Gateway{
		ObjectMeta: metav1.ObjectMeta{Name: sharedGatewayName},
		Spec: gatewayv1.GatewaySpec{GatewayClassName: gatewayClass, Listeners: []gatewayv1.Listener{
			{Name: "web", Protocol: gatewayv1.HTTPProtocolType, Port: 8080},
		}},
	}
}

func (d drawing) gatewayRef() *rayv1.GatewayRef {
	return &rayv1.GatewayRef{
		Name: sharedGatewayName, Namespace: pick(d, "", "", "", "default", "elsewhere"),
		SectionName: pick(d, "", "web"), Port: pick(d, nil, new(int32(8080))),
	}
}

func (d drawing) incrementalStrategy() *rayv1.RayServiceUpgradeStrategy {
	options := &rayv1.ClusterUpgradeOptions{
		GatewayClassName: gatewayClass, IntervalSeconds: new(pick[int32](d, 3, 3, 3, 15, 25)),
		StepSizePercent: new(pick[int32](d, 25, 30, 50)), MaxSurgePercent: new(pick[int32](d, 50, 70, 100)),
	}
	if d.oneIn(3) {
		options.GatewayClassName, options.GatewayRef = "", d.gatewayRef()
	}
	return &rayv1.RayServiceUpgradeStrategy{Type: new(rayv1.ServiceUpgradeIncremental), ClusterUpgradeOptions: options}
}

// upgradeOptionsOf is nil unless the subject is a service that upgrades incrementally.
func upgradeOptionsOf(s subject) *rayv1.ClusterUpgradeOptions {
	if service, ok := s.object.(*rayv1.RayService); ok && service.Spec.UpgradeStrategy != nil {
		return service.Spec.UpgradeStrategy.ClusterUpgradeOptions
	}
	return nil
}

// createSharedGateway comes first in the story of a service that may use it. Without Gateway API it does nothing.
func createSharedGateway(s subject, world *scenario.World) []scenario.Step {
	if upgradeOptionsOf(s) == nil || world.GatewayAPI == scenario.GatewayAbsent {
		return nil
	}
	return []scenario.Step{{Apply: scenario.Manifests{sharedGateway()}}}
}

// changeGateway moves a service between its own Gateway and the shared one, or takes the shared one away for a while.
func changeGateway(d drawing, s subject) []scenario.Step {
	const class = "spec.upgradeStrategy.clusterUpgradeOptions.gatewayClassName"
	const ref = "spec.upgradeStrategy.clusterUpgradeOptions.gatewayRef"
	if upgradeOptionsOf(s) == nil {
		return nil
	}
	return pick(d,
		edit(s, scenario.Set(class, "other"), scenario.Set[*rayv1.GatewayRef](ref, nil)),
		edit(s, scenario.Set(class, pick(d, gatewayClass, "other")), scenario.Set[*rayv1.GatewayRef](ref, nil)),
		edit(s, scenario.Set(class, ""), scenario.Set(ref, d.gatewayRef())),
		d.thenUndo([]scenario.Step{{Delete: "gateway/" + sharedGatewayName}}, []scenario.Step{
			{Apply: scenario.Manifests{sharedGateway()}},
		}))
}
