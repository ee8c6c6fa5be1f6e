package draw

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// childrenOf names what the operator makes for a subject as it is at the start, apart from pods and a token.
func (d drawing) childrenOf(s subject) []scenario.Ref {
	all := []string{"service/NAME-head-svc"}
	add := func(exists bool, names ...string) {
		if exists {
			all = append(all, names...)
		}
	}
	switch {
	case s.is(kinds.RayJob):
		add(true, "job/NAME", "rayjob/NAME/cluster")
		add(d.story.config.Scheduler == "volcano", "volcanopodgroup/ray-NAME-pg")
	case s.is(kinds.RayService):
		add(true, "service/NAME-serve-svc", "rayservice/NAME/cluster", "rayservice/NAME/pending")
		add(upgradeOptionsOf(s) != nil, "httproute/NAME-httproute", "gateway/NAME-gateway")
	case s.is(kinds.RayCluster):
		spec, routes := s.cluster, d.story.config.Routes
		hasEntrance := spec.HeadGroupSpec.EnableIngress != nil
		add(spec.Autoscales(), "serviceaccount/NAME", "role/NAME", "rolebinding/NAME")
		add(spec.WorkerGroupSpecs[0].NumOfHosts > 1, "service/NAME-headless")
		add(s.object.GetAnnotations()["ray.io/enable-serve-service"] != "", "service/NAME-serve-svc")
		add(hasEntrance && !routes, "ingress/NAME-head-ingress", "ingress/NAME-head-ingress")
		add(hasEntrance && routes, "route/NAME-head-route")
		add(spec.NetworkPolicy != nil, "networkpolicy/NAME-head", "networkpolicy/NAME-workers-a")
		add(spec.UsesTLS(), "certificate/ray-worker-cert-NAME", "issuer/ray-ca-issuer-NAME")
		add(spec.HeadGroupSpec.PodDisruptionBudget != nil, "poddisruptionbudget/NAME-head")
		add(usesRocksDB(spec), "persistentvolumeclaim/NAME-gcs-pvc")
		add(len(spec.HeadGroupSpec.Template.Spec.Containers[0].EnvFrom) > 0, "secret/NAME-env-defaults")
		add(d.story.config.Scheduler == "volcano", "volcanopodgroup/ray-NAME-pg")
		add(d.story.config.Scheduler == "scheduler-plugins", "coschedulingpodgroup/NAME")
		add(d.story.config.Gates.KubernetesWAS, "workload/NAME", "workloadpodgroup/NAME-cluster")
	default:
		return nil
	}
	refs := make([]scenario.Ref, len(all))
	for i, name := range all {
		refs[i] = scenario.Ref(strings.ReplaceAll(name, "NAME", s.object.GetName()))
	}
	return refs
}

// deleteChild deletes something that the operator made.
func deleteChild(d drawing, s subject) []scenario.Step {
	children := d.childrenOf(s)
	if children == nil {
		return nil
	}
	return []scenario.Step{{Delete: pick(d, children...)}}
}

// annotateChild adds to a Service, an Ingress or a Route what a cloud's controller or the API server would, and often
// lets an edit follow that has to keep it.
func annotateChild(d drawing, s subject) []scenario.Step {
	children := d.childrenOf(s)
	if children == nil {
		return nil
	}
	child, changes := pick(d, children...), scenario.Set("metadata.annotations[example.com/added]", "true")
	switch child.Kind() {
	case kinds.Ingress:
		changes["spec.ingressClassName"] = scenario.JSON("public")
	case kinds.Route:
		changes["spec.host"] = scenario.JSON("ray.example")
	case kinds.Service:
	default:
		return nil
	}
	return append([]scenario.Step{{Edit: &scenario.Edit{Object: child, Set: changes}}, d.pause()}, changeOption(d, s)...)
}

// occupyName lets the user have an object with the name of a child, and often gives the name up later. A cluster's head
// Service with the right labels is meant to be used.
func (d drawing) occupyName(s *scenario.Scenario, owner subject) {
	name := owner.object.GetName()
	head := map[string]string{rayv1.ClusterLabel: name, rayv1.NodeTypeLabel: "head"}
	service := func(suffix string, has map[string]string) client.Object {
		return &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Name: name + suffix, Labels: has},
			Spec: corev1.ServiceSpec{Selector: head, ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true,
				Ports: []corev1.ServicePort{{Name: "gcs", Port: 6379}, {Name: "dashboard", Port: 8265}}},
		}
	}
	own := pick(d, service("-head-svc", labels.Merge(head, labels.Set{rayv1.IdentifierLabel: name + "-head"})),
		service("-head-svc", head), service("-headless", nil), service("-serve-svc", nil),
		client.Object(&networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Name: name + "-head-ingress"}}),
		client.Object(&networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Name: name + "-head"}}))
	if !owner.is(kinds.RayCluster) {
		own = pick(d, service("-head-svc", nil), service("-serve-svc", nil), service("-preview-svc", nil))
	}
	if s.Manifests = append(scenario.Manifests{own}, s.Manifests...); d.oneIn(2) {
		s.Steps = append(s.Steps, d.longPause(), scenario.Step{Delete: subject{object: own}.ref()})
	}
}
