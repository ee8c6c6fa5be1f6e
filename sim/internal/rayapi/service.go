package rayapi

import rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"

// ServeService is the name of the Service through which a RayService's clients reach it, unless it
// upgrades incrementally: then they use its Gateway.
func ServeService(of *rayv1.RayService) string {
	if custom := of.Spec.ServeService; custom != nil && custom.Name != "" {
		return custom.Name
	}
	return of.Name + "-serve-svc"
}
