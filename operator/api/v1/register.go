package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is ray.io/v1.
var GroupVersion = schema.GroupVersion{Group: "ray.io", Version: "v1"}

// The kinds of ray.io/v1.
const (
	RayClusterKind = "RayCluster"
	RayJobKind     = "RayJob"
	RayServiceKind = "RayService"
	RayCronJobKind = "RayCronJob"
)

// AddToScheme registers the four kinds and their lists.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&RayCluster{}, &RayClusterList{},
		&RayJob{}, &RayJobList{},
		&RayService{}, &RayServiceList{},
		&RayCronJob{}, &RayCronJobList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
