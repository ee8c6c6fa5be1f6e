// Package foreign declares the kinds of other projects that the operator writes, so that it need not
// link their modules.
//
// An update replaces a whole object. So a kind that is updated also declares the fields that others
// may set, as raw JSON where the operator only carries them along.
//
// +kubebuilder:object:generate=true
package foreign

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) {
	add := func(group, version, kind string, example runtime.Object) {
		api := schema.GroupVersion{Group: group, Version: version}
		scheme.AddKnownTypeWithName(api.WithKind(kind), example)
		metav1.AddToGroupVersion(scheme, api)
	}
	add("scheduling.volcano.sh", "v1beta1", "PodGroup", &VolcanoPodGroup{})
	add("scheduling.x-k8s.io", "v1alpha1", "PodGroup", &CoschedulingPodGroup{})
	add("scheduling.k8s.io", "v1alpha2", "Workload", &Workload{})
	add("scheduling.k8s.io", "v1alpha2", "PodGroup", &WorkloadPodGroup{})
	add("cert-manager.io", "v1", "Issuer", &Issuer{})
	add("cert-manager.io", "v1", "Certificate", &Certificate{})
	add("route.openshift.io", "v1", "Route", &Route{})
}
