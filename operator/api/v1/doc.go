// Package v1 holds the ray.io/v1 API: RayCluster, RayJob, RayService and RayCronJob, and the names
// of the labels, annotations, conditions and reasons that go with them.
//
// +kubebuilder:object:generate=true
// +groupName=ray.io
package v1
