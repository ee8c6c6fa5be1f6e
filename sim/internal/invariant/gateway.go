package invariant

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/network"
)

func gatewayRefOf(v *rayv1.RayService) *rayv1.GatewayRef {
	if strategy := v.Spec.UpgradeStrategy; strategy != nil && strategy.ClusterUpgradeOptions != nil {
		return strategy.ClusterUpgradeOptions.GatewayRef
	}
	return nil
}

// gatewayChanged lets the operator write only a service's own Gateway, and not once gatewayRef names that.
func (m *Monitor) gatewayChanged(commit *apiserver.Commit, gateway *gatewayv1.Gateway) {
	if commit.Actor != apiserver.Operator {
		return
	}
	isUnreferenced := func(v *rayv1.RayService) bool {
		return gatewayRefOf(v) == nil || gatewayRefOf(v).Name != gateway.Name
	}
	if s := m.serviceOf(gateway); s == nil || !s.was(m.horizon(), isUnreferenced) {
		m.failf(FieldsKeepOwner, "the operator wrote to gateway/%s, which is not its to change", gateway.Name)
	}
}

// parentOf is the parent that a service's route should have.
func parentOf(v *rayv1.RayService) gatewayv1.ParentReference {
	ref := ptr.Deref(gatewayRefOf(v), rayv1.GatewayRef{Name: v.Name + "-gateway"})
	parent := gatewayv1.ParentReference{
		Name:      gatewayv1.ObjectName(ref.Name),
		Namespace: new(gatewayv1.Namespace(cmp.Or(ref.Namespace, v.Namespace))), Port: ref.Port,
	}
	if ref.SectionName != "" {
		parent.SectionName = new(gatewayv1.SectionName(ref.SectionName))
	}
	return parent
}

// lacksListener reports whether the Gateway that a service names is missing, or has no listener for its route.
func (m *Monitor) lacksListener(v *rayv1.RayService) bool {
	return m.isIncremental(v) && gatewayRefOf(v) != nil && !network.HasListener(m.API, parentOf(v))
}

// awaitsListener reports whether a service waits for its shared Gateway, and gives that as its reason.
func (m *Monitor) awaitsListener(v *rayv1.RayService) bool {
	saysSo := whyOutdated(v) == rayv1.ReasonGatewayNotReady
	return m.exempt(NoSharedListener, saysSo && m.lacksListener(v))
}

// routeOf returns a service's own route, or nil.
func (m *Monitor) routeOf(s *service) *gatewayv1.HTTPRoute {
	route := apiserver.Find[*gatewayv1.HTTPRoute](m.API, s.name()+"-httproute")
	if route == nil || m.services.ownerOf(route) != s {
		return nil
	}
	return route
}

// keepsOwnGateway leaves out one that gatewayRef names, which is then the user's to delete.
func (m *Monitor) keepsOwnGateway(s *service) bool {
	own := apiserver.Find[*gatewayv1.Gateway](m.API, s.name()+"-gateway")
	return own != nil && m.services.ownerOf(own) == s && gatewayRefOf(s.latest()) == nil
}

// keepsLeftoverRoute reports whether a service that no longer upgrades incrementally has to keep its route, because
// that gives traffic to the pending cluster which the active one could not answer.
func (m *Monitor) keepsLeftoverRoute(s *service, active, pending *cluster) bool {
	isLeftOver := !m.isIncremental(s.latest()) && m.routeOf(s) != nil && s.shares[pending] > 0
	return m.exempt(LeftoverRoute, isLeftOver && active != nil && m.cannotServe(s, active))
}

// checkGateway wants the route attached where the spec says, and no route or Gateway of the service's own left unused.
func (m *Monitor) checkGateway(s *service, active, pending *cluster) *Unmet {
	v, route := s.latest(), m.routeOf(s)
	own := apiserver.Find[*gatewayv1.Gateway](m.API, v.Name+"-gateway")
	hasOwn := own != nil && m.services.ownerOf(own) == s
	if !m.isIncremental(v) {
		if hasEither := route != nil || hasOwn; hasEither && !m.keepsLeftoverRoute(s, active, pending) {
			return unmet(NoLeaks, "rayservice/%s does not upgrade incrementally, and keeps its route or Gateway", v.Name)
		}
		return nil
	}
	if active == nil || route == nil {
		return nil
	}
	wanted := parentOf(v)
	isWanted := func(parent gatewayv1.ParentReference) bool {
		parent.Group, parent.Kind = nil, nil
		return encode(&parent) == encode(&wanted)
	}
	switch {
	case len(route.Spec.ParentRefs) != 1 || !slices.ContainsFunc(route.Spec.ParentRefs, isWanted):
		return unmet(EditsLand, "the route of rayservice/%s is not attached as its spec says", v.Name)
	case m.lacksListener(v) && isTrue(v.Status.Conditions, rayv1.ConditionUpToDate):
		return unmet(WaitingExplained, "no Gateway takes the route of rayservice/%s, which says that it is up to date",
			v.Name)
	case own == nil && gatewayRefOf(v) == nil && !isHeld(v):
		return unmet(EditsLand, "rayservice/%s has a route, and its own Gateway has not been made again", v.Name)
	case !hasOwn, own.Name == string(wanted.Name), m.awaitsListener(v):
		return nil
	default:
		return unmet(NoLeaks, "rayservice/%s uses gateway/%s, and has left its own behind", v.Name, wanted.Name)
	}
}

// checkGatewayObjects compares a service's own Gateway, and the backends of its route, with what the spec asks for.
func (m *Monitor) checkGatewayObjects(s *service) *Unmet {
	v, route := s.latest(), m.routeOf(s)
	if route == nil || !m.isIncremental(v) {
		return nil
	}
	for _, backend := range route.Spec.Rules[0].BackendRefs {
		target := apiserver.Find[*corev1.Service](m.API, string(backend.Name))
		hasItsPort := func(port corev1.ServicePort) bool {
			return port.Name == "serve" && ptr.Equal(backend.Port, &port.Port)
		}
		if target != nil && !slices.ContainsFunc(target.Spec.Ports, hasItsPort) {
			return unmet(EditsLand, "the route of rayservice/%s misses the serve port of %s", v.Name, target.Name)
		}
	}
	own := apiserver.Find[*gatewayv1.Gateway](m.API, v.Name+"-gateway")
	if own == nil || gatewayRefOf(v) != nil || m.services.ownerOf(own) != s {
		return nil
	}
	listeners := own.Spec.Listeners
	isAsPromised := len(listeners) == 1 && listeners[0].Port == 80 && listeners[0].Protocol == gatewayv1.HTTPProtocolType
	if !isAsPromised || string(own.Spec.GatewayClassName) != stepsOf(v).GatewayClassName {
		return unmet(EditsLand, "gateway/%s is not as rayservice/%s asks", own.Name, v.Name)
	}
	return nil
}
