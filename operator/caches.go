package operator

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// Cache describes the informer of one kind. Reading any other kind from the cache is an error.
type Cache struct {
	Kind client.Object
	// Selector admits objects. One that stops matching looks deleted.
	Selector labels.Selector
	// Indexes are the labels by which the kind is listed.
	Indexes []string
	// Trim, if set, is applied to each object before it is stored, and changes it in place.
	// Hosts also drop managed fields.
	Trim func(client.Object)
}

// Caches lists the kinds that are cached. Apart from Ray's own kinds, only objects that the operator
// made are admitted, so its memory does not grow with the rest of the cluster.
func Caches(cfg config.Config) []Cache {
	ofCluster := selector(rayv1.ClusterLabel, selection.Exists)
	caches := []Cache{
		{Kind: &rayv1.RayCluster{}, Selector: labels.Everything(), Indexes: []string{rayv1.OriginNameLabel}},
		{Kind: &rayv1.RayJob{}, Selector: labels.Everything(), Indexes: []string{rayv1.CronJobLabel}, Trim: trimJob},
		{Kind: &rayv1.RayService{}, Selector: labels.Everything()},
		{
			Kind:     &corev1.Pod{},
			Selector: selector(rayv1.NodeTypeLabel, selection.In, string(rayv1.HeadNode), string(rayv1.WorkerNode)),
			Indexes:  []string{rayv1.ClusterLabel},
			Trim:     podTrimmer(),
		},
		{
			Kind: &corev1.Service{}, Selector: selector(rayv1.ManagedLabel, selection.Exists),
			Indexes: []string{rayv1.OriginNameLabel},
		},
		{
			Kind: &discoveryv1.EndpointSlice{}, Selector: selector(rayv1.ServeLabel, selection.Exists),
			Indexes: []string{discoveryv1.LabelServiceName},
		},
		{Kind: &batchv1.Job{}, Selector: selector(rayv1.CreatedByLabel, selection.Equals, rayv1.CreatedBy)},
		{Kind: &corev1.Secret{}, Selector: ofCluster},
		{Kind: &corev1.ServiceAccount{}, Selector: ofCluster},
		{Kind: &corev1.PersistentVolumeClaim{}, Selector: ofCluster},
		{Kind: &rbacv1.Role{}, Selector: ofCluster},
		{Kind: &rbacv1.RoleBinding{}, Selector: ofCluster},
		{Kind: &networkingv1.Ingress{}, Selector: ofCluster},
	}
	if cfg.Gates.RayClusterNetworkPolicy {
		caches = append(caches, Cache{
			Kind: &networkingv1.NetworkPolicy{}, Selector: ofCluster, Indexes: []string{rayv1.ClusterLabel},
		})
	}
	if cfg.Gates.RayCronJob {
		caches = append(caches, Cache{Kind: &rayv1.RayCronJob{}, Selector: labels.Everything()})
	}
	return caches
}

func selector(label string, operator selection.Operator, values ...string) labels.Selector {
	requirement, err := labels.NewRequirement(label, operator, values)
	utilruntime.Must(err)
	return labels.NewSelector().Add(*requirement)
}

// trimJob drops the copy of a finished job's spec that kubectl keeps. Jobs are only patched, so it is not lost.
func trimJob(obj client.Object) {
	if job, ok := obj.(*rayv1.RayJob); ok && job.Status.JobDeploymentStatus.Final() {
		delete(job.Annotations, corev1.LastAppliedConfigAnnotation)
	}
}

func podTrimmer() func(client.Object) {
	var siblings podstate.Siblings
	return func(obj client.Object) {
		if pod, ok := obj.(*corev1.Pod); ok {
			podstate.Trim(pod)
			siblings.Share(pod)
		}
	}
}
