package foreign

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Route is a Route of route.openshift.io.
//
// +kubebuilder:object:root=true
type Route struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RouteSpec `json:"spec"`
}

// RouteSpec exposes a Service.
type RouteSpec struct {
	To             RouteTarget `json:"to"`
	Port           RoutePort   `json:"port"`
	WildcardPolicy string      `json:"wildcardPolicy,omitempty"`

	Host              string               `json:"host,omitempty"`
	Subdomain         string               `json:"subdomain,omitempty"`
	Path              string               `json:"path,omitempty"`
	TLS               runtime.RawExtension `json:"tls,omitzero"`
	HTTPHeaders       runtime.RawExtension `json:"httpHeaders,omitzero"`
	AlternateBackends runtime.RawExtension `json:"alternateBackends,omitzero"`
}

// RouteTarget names the Service.
type RouteTarget struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Weight int32  `json:"weight"`
}

// RoutePort selects a port of the Service's endpoints.
type RoutePort struct {
	TargetPort intstr.IntOrString `json:"targetPort"`
}
