package operator

import (
	"cmp"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

func clusterWatches(gates config.Gates) []Watch {
	// The label comes first, because a retained claim has no owner, and because the children of an earlier cluster of
	// the same name are in the way until they go.
	ofCluster := func(obj client.Object) []types.NamespacedName {
		labels := obj.GetLabels()
		if name := cmp.Or(labels[rayv1.ClusterLabel], labels[rayv1.HeadlessServiceLabel]); name != "" {
			return named(obj, name)
		}
		if labels[rayv1.OriginKindLabel] == rayv1.RayClusterKind {
			return named(obj, labels[rayv1.OriginNameLabel])
		}
		return controllerOfKind(rayv1.RayClusterKind)(obj)
	}
	watches := []Watch{
		{&rayv1.RayCluster{}, itself},
		{&corev1.Pod{}, ofCluster},
		{&corev1.Service{}, ofCluster},
		{&corev1.Secret{}, ofCluster},
		{&corev1.ServiceAccount{}, ofCluster},
		{&corev1.PersistentVolumeClaim{}, ofCluster},
		{&rbacv1.Role{}, ofCluster},
		{&rbacv1.RoleBinding{}, ofCluster},
		{&networkingv1.Ingress{}, ofCluster},
		{&batchv1.Job{}, ofCluster},
		{&rayv1.RayJob{}, clusterOfInitializingJob},
		{&rayv1.RayJob{}, clusterOfEndedJob},
		{&rayv1.RayJob{}, clusterThatAJobAwaits},
	}
	if gates.RayClusterNetworkPolicy {
		watches = append(watches, Watch{&networkingv1.NetworkPolicy{}, ofCluster})
	}
	return watches
}

func jobWatches(borrowers *rayjob.Borrowers) []Watch {
	controller := controllerOfKind(rayv1.RayJobKind)
	owner := func(obj client.Object) []types.NamespacedName {
		if labels := obj.GetLabels(); child.IsOwnerless(obj) && labels[rayv1.OriginKindLabel] == rayv1.RayJobKind {
			return named(obj, labels[rayv1.OriginNameLabel])
		}
		return controller(obj)
	}
	return []Watch{
		{&rayv1.RayJob{}, itself},
		{&rayv1.RayCluster{}, func(obj client.Object) []types.NamespacedName {
			return append(owner(obj), borrowers.Of(client.ObjectKeyFromObject(obj))...)
		}},
		{&corev1.Pod{}, func(obj client.Object) []types.NamespacedName {
			if clusters := clusterOfHead(obj); len(clusters) > 0 {
				return append(parentOf(obj, clusters[0].Name), borrowers.Of(clusters[0])...)
			}
			return nil
		}},
		{&batchv1.Job{}, owner},
		{&corev1.Service{}, owner},
	}
}

func serviceWatches() []Watch {
	// A route's backend, and its endpoints, carry the name of a cluster.
	ofOrigin := func(obj client.Object) []types.NamespacedName {
		labels := obj.GetLabels()
		if labels[rayv1.OriginKindLabel] != rayv1.RayServiceKind {
			return nil
		}
		name := labels[rayv1.OriginNameLabel]
		return append(named(obj, name), parentOf(obj, name)...)
	}
	return []Watch{
		{&rayv1.RayService{}, itself},
		{&rayv1.RayCluster{}, ofOrigin},
		{&corev1.Pod{}, func(obj client.Object) []types.NamespacedName {
			if clusters := clusterOfHead(obj); len(clusters) > 0 {
				return parentOf(obj, clusters[0].Name)
			}
			return nil
		}},
		{&corev1.Service{}, ofOrigin},
		{&discoveryv1.EndpointSlice{}, ofOrigin},
	}
}

func cronJobWatches() []Watch {
	// A job that has lost its owner still has the label.
	ofCronJob := func(job client.Object) []types.NamespacedName {
		return named(job, job.GetLabels()[rayv1.CronJobLabel])
	}
	return []Watch{{&rayv1.RayCronJob{}, itself}, {&rayv1.RayJob{}, ofCronJob}}
}

// clusterOfInitializingJob is needed because a sidecar's head keeps its scheduling gate until its job has stored that
// the cluster exists.
func clusterOfInitializingJob(obj client.Object) []types.NamespacedName {
	job, isJob := obj.(*rayv1.RayJob)
	if isJob && job.Status.JobDeploymentStatus == rayv1.JobDeploymentInitializing && job.Spec.RayClusterSpec != nil {
		return named(job, job.Status.RayClusterName)
	}
	return nil
}

// clusterThatAJobAwaits is needed because a shared cluster records what befalls its pods only once a job selects it.
func clusterThatAJobAwaits(obj client.Object) []types.NamespacedName {
	job, isJob := obj.(*rayv1.RayJob)
	if isJob && job.Status.JobStatus == rayv1.JobStatusNew && !job.Status.JobDeploymentStatus.Final() {
		return named(job, job.Spec.ClusterSelector[rayv1.ClusterLabel])
	}
	return nil
}

// clusterOfEndedJob is needed because a job's disruption budgets end with it.
func clusterOfEndedJob(obj client.Object) []types.NamespacedName {
	job, isJob := obj.(*rayv1.RayJob)
	if isJob && job.Status.JobDeploymentStatus.Final() && job.Spec.RayClusterSpec != nil {
		return named(job, job.Status.RayClusterName)
	}
	return nil
}

// clusterOfHead lets a head wake its job or service directly. The cluster's status would too, but
// the cache of pods may be behind that.
func clusterOfHead(pod client.Object) []types.NamespacedName {
	if labels := pod.GetLabels(); rayv1.NodeType(labels[rayv1.NodeTypeLabel]) == rayv1.HeadNode {
		return named(pod, labels[rayv1.ClusterLabel])
	}
	return nil
}

// parentOf names the job or service for which a cluster of that name would have been made.
func parentOf(beside client.Object, cluster string) []types.NamespacedName {
	if end := len(cluster) - render.SuffixLength - 1; end > 0 && cluster[end] == '-' {
		return named(beside, cluster[:end])
	}
	return nil
}

func itself(obj client.Object) []types.NamespacedName {
	return named(obj, obj.GetName())
}

func controllerOfKind(kind string) func(client.Object) []types.NamespacedName {
	return func(obj client.Object) []types.NamespacedName {
		if owner := metav1.GetControllerOfNoCopy(obj); owner != nil && owner.Kind == kind {
			return named(obj, owner.Name)
		}
		return nil
	}
}

func named(beside client.Object, name string) []types.NamespacedName {
	if name == "" {
		return nil
	}
	return []types.NamespacedName{{Namespace: beside.GetNamespace(), Name: name}}
}
