package v1

import (
	"math"
	"strings"

	"k8s.io/utils/ptr"
)

// Hosts returns the number of pods in one replica. An older CRD leaves numOfHosts at zero, which means one.
func (g *WorkerGroupSpec) Hosts() int32 {
	return max(g.NumOfHosts, 1)
}

// DesiredReplicas returns replicas held within its bounds, or zero for a suspended group.
func (g *WorkerGroupSpec) DesiredReplicas() int32 {
	if ptr.Deref(g.Suspend, false) {
		return 0
	}
	atLeast := max(ptr.Deref(g.Replicas, 0), ptr.Deref(g.MinReplicas, 0))
	return max(min(atLeast, ptr.Deref(g.MaxReplicas, math.MaxInt32)), 0)
}

// Autoscales reports whether Ray's autoscaler runs in the cluster.
func (s *RayClusterSpec) Autoscales() bool {
	return ptr.Deref(s.EnableInTreeAutoscaling, false)
}

// UpgradeType returns the upgrade strategy, which is None unless one is set.
func (s *RayClusterSpec) UpgradeType() RayClusterUpgradeType {
	if s.UpgradeStrategy == nil {
		return ClusterUpgradeNone
	}
	return ptr.Deref(s.UpgradeStrategy.Type, ClusterUpgradeNone)
}

// UsesTokenAuth reports whether Ray demands a token.
func (s *RayClusterSpec) UsesTokenAuth() bool {
	return s.AuthOptions != nil && s.AuthOptions.Mode == AuthModeToken
}

// UsesTLS reports whether Ray's processes authenticate each other with certificates.
func (s *RayClusterSpec) UsesTLS() bool {
	return s.TLSOptions != nil && ptr.Deref(s.TLSOptions.Enabled, false)
}

// GcsBackend returns where the cluster keeps Ray's state, or "" if it has no fault tolerance.
func (c *RayCluster) GcsBackend() GcsBackend {
	options := c.Spec.GcsFaultToleranceOptions
	switch {
	case options != nil && options.Backend != "":
		return options.Backend
	case options != nil, strings.EqualFold(c.Annotations[FaultToleranceAnnotation], "true"):
		return GcsBackendRedis
	default:
		return ""
	}
}
