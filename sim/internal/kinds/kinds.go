// Package kinds lists the kinds of object that the simulator knows, and handles them generically.
package kinds

import (
	"reflect"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/foreign"
)

// Kind describes one namespaced kind.
type Kind struct {
	schema.GroupVersionKind
	// Name is the kind in lower case, as in "rayjob/train".
	Name     string
	Resource schema.GroupVersionResource
	// Index is the kind's position in All.
	Index int
	// Type is the Go struct.
	Type reflect.Type
	// Foreign marks the kinds of batch schedulers, cert-manager and OpenShift.
	Foreign bool

	listType     reflect.Type
	spec, status []int
	items        []int
	copyInto     func(into, from client.Object)
}

var (
	ray        = schema.GroupVersion{Group: "ray.io", Version: "v1"}
	gateway    = schema.GroupVersion(gatewayv1.GroupVersion)
	core       = corev1.SchemeGroupVersion
	batch      = batchv1.SchemeGroupVersion
	discovery  = discoveryv1.SchemeGroupVersion
	networking = networkingv1.SchemeGroupVersion
	rbac       = rbacv1.SchemeGroupVersion
)

// The known kinds.
var (
	RayCluster     = define[rayv1.RayCluster, rayv1.RayClusterList](ray, "rayclusters")
	RayJob         = define[rayv1.RayJob, rayv1.RayJobList](ray, "rayjobs")
	RayService     = define[rayv1.RayService, rayv1.RayServiceList](ray, "rayservices")
	RayCronJob     = define[rayv1.RayCronJob, rayv1.RayCronJobList](ray, "raycronjobs")
	Pod            = define[corev1.Pod, corev1.PodList](core, "pods")
	Service        = define[corev1.Service, corev1.ServiceList](core, "services")
	Secret         = define[corev1.Secret, corev1.SecretList](core, "secrets")
	ConfigMap      = define[corev1.ConfigMap, corev1.ConfigMapList](core, "configmaps")
	ServiceAccount = define[corev1.ServiceAccount, corev1.ServiceAccountList](core, "serviceaccounts")
	ResourceQuota  = define[corev1.ResourceQuota, corev1.ResourceQuotaList](core, "resourcequotas")
	Claim          = define[corev1.PersistentVolumeClaim, corev1.PersistentVolumeClaimList](core, "persistentvolumeclaims")
	Job            = define[batchv1.Job, batchv1.JobList](batch, "jobs")
	EndpointSlice  = define[discoveryv1.EndpointSlice, discoveryv1.EndpointSliceList](discovery, "endpointslices")
	Ingress        = define[networkingv1.Ingress, networkingv1.IngressList](networking, "ingresses")
	NetworkPolicy  = define[networkingv1.NetworkPolicy, networkingv1.NetworkPolicyList](networking, "networkpolicies")
	Role           = define[rbacv1.Role, rbacv1.RoleList](rbac, "roles")
	RoleBinding    = define[rbacv1.RoleBinding, rbacv1.RoleBindingList](rbac, "rolebindings")
	Gateway        = define[gatewayv1.Gateway, gatewayv1.GatewayList](gateway, "gateways")
	HTTPRoute      = define[gatewayv1.HTTPRoute, gatewayv1.HTTPRouteList](gateway, "httproutes")

	DisruptionBudget = define[policyv1.PodDisruptionBudget, policyv1.PodDisruptionBudgetList](
		policyv1.SchemeGroupVersion, "poddisruptionbudgets")

	VolcanoPodGroup      = defineForeign[foreign.VolcanoPodGroup]("scheduling.volcano.sh", "v1beta1", "PodGroup")
	CoschedulingPodGroup = defineForeign[foreign.CoschedulingPodGroup]("scheduling.x-k8s.io", "v1alpha1", "PodGroup")
	Workload             = defineForeign[foreign.Workload]("scheduling.k8s.io", "v1alpha2", "Workload")
	WorkloadPodGroup     = defineForeign[foreign.WorkloadPodGroup]("scheduling.k8s.io", "v1alpha2", "PodGroup")
	Issuer               = defineForeign[foreign.Issuer]("cert-manager.io", "v1", "Issuer")
	Certificate          = defineForeign[foreign.Certificate]("cert-manager.io", "v1", "Certificate")
	Route                = defineForeign[foreign.Route]("route.openshift.io", "v1", "Route")
)

// All holds every known kind.
var All = []*Kind{
	RayCluster, RayJob, RayService, RayCronJob, Pod, Service, Secret, ConfigMap, ServiceAccount, ResourceQuota,
	Claim, Job, EndpointSlice, Ingress, NetworkPolicy, Role, RoleBinding, Gateway, HTTPRoute, DisruptionBudget,
	VolcanoPodGroup, CoschedulingPodGroup, Workload, WorkloadPodGroup, Issuer, Certificate, Route,
}

// Ray holds the operator's own kinds.
var Ray = []*Kind{RayCluster, RayJob, RayService, RayCronJob}

var byType = func() map[reflect.Type]*Kind {
	index := map[reflect.Type]*Kind{}
	for i, kind := range All {
		kind.Index = i
		index[reflect.PointerTo(kind.Type)] = kind
		index[reflect.PointerTo(kind.listType)] = kind
	}
	return index
}()

var byResource = func() map[schema.GroupVersionResource]*Kind {
	index := map[schema.GroupVersionResource]*Kind{}
	for _, kind := range All {
		index[kind.Resource] = kind
	}
	return index
}()

func define[Object, List any](version schema.GroupVersion, resource string) *Kind {
	t := reflect.TypeFor[Object]()
	spec, _ := t.FieldByName("Spec")
	status, _ := t.FieldByName("Status")
	items, _ := reflect.TypeFor[List]().FieldByName("Items")
	return &Kind{
		GroupVersionKind: version.WithKind(t.Name()),
		Name:             strings.ToLower(t.Name()),
		Resource:         version.WithResource(resource),
		Type:             t,
		listType:         reflect.TypeFor[List](),
		spec:             spec.Index,
		status:           status.Index,
		items:            items.Index,
		copyInto: func(into, from client.Object) {
			if generated, ok := from.(interface{ DeepCopyInto(*Object) }); ok {
				generated.DeepCopyInto(any(into).(*Object))
			} else {
				*any(into).(*Object) = *any(from.DeepCopyObject()).(*Object)
			}
		},
	}
}

// defineForeign defines a kind of an integration. Those are never listed, and several share one name.
func defineForeign[Object any](group, version, name string) *Kind {
	kind := define[Object, struct{}](schema.GroupVersion{Group: group, Version: version}, strings.ToLower(name)+"s")
	kind.Kind, kind.Foreign = name, true
	return kind
}

// Of returns the kind of an object, or nil if it is not known.
func Of(obj client.Object) *Kind { return byType[reflect.TypeOf(obj)] }

// OfList returns the kind of a list's items, or nil if it is not known.
func OfList(list client.ObjectList) *Kind { return byType[reflect.TypeOf(list)] }

// OfResource returns the kind that is served as a resource, or nil if it is not known.
func OfResource(resource schema.GroupVersionResource) *Kind { return byResource[resource] }

// Named returns the kind with that name in any case, or nil.
func Named(name string) *Kind {
	for _, kind := range All {
		if strings.EqualFold(kind.Name, name) {
			return kind
		}
	}
	return nil
}

// Names lists the known kinds in lower case.
func Names() []string {
	names := make([]string, len(All))
	for i, kind := range All {
		names[i] = kind.Name
	}
	return names
}

// IsRay reports whether the kind is one of the operator's own.
func (k *Kind) IsRay() bool { return k.Group == ray.Group }

// New returns an empty object.
func (k *Kind) New() client.Object { return reflect.New(k.Type).Interface().(client.Object) }

// NewList returns an empty list.
func (k *Kind) NewList() client.ObjectList {
	return reflect.New(k.listType).Interface().(client.ObjectList)
}

// HasSpec reports whether objects of the kind have a spec.
func (k *Kind) HasSpec() bool { return k.spec != nil }

// HasStatus reports whether the kind has a status subresource.
func (k *Kind) HasStatus() bool { return k.status != nil }

// Spec is the settable spec of obj.
func (k *Kind) Spec(obj client.Object) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByIndex(k.spec)
}

// Status is the settable status of obj.
func (k *Kind) Status(obj client.Object) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByIndex(k.status)
}

// ShallowCopy returns an object that shares its maps, slices and pointers with obj.
func ShallowCopy[T client.Object](obj T) T {
	value := reflect.ValueOf(obj).Elem()
	clone := reflect.New(value.Type())
	clone.Elem().Set(value)
	return clone.Interface().(T)
}

// DeepCopy returns an object that shares nothing with obj.
func DeepCopy(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }

// CopyInto makes into a deep copy of from, which must be of the same kind.
func CopyInto(into, from client.Object) { Of(from).copyInto(into, from) }

// Fill sets the items of list to shallow copies of items.
func Fill(list client.ObjectList, items []client.Object) {
	field := reflect.ValueOf(list).Elem().FieldByIndex(OfList(list).items)
	filled := reflect.MakeSlice(field.Type(), len(items), len(items))
	for i, item := range items {
		filled.Index(i).Set(reflect.ValueOf(item).Elem())
	}
	field.Set(filled)
}
