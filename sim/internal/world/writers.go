package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// autoscalerRound is the time between two looks of Ray's autoscaler.
const autoscalerRound = 5 * time.Second

// Autoscale does what Ray's autoscaler does to resize a group, by default the first. It shrinks one by
// lowering replicas and naming workers in one write, and clears the names once those pods have gone.
func (w *World) Autoscale(cluster *rayv1.RayCluster, groupName string, to int32) error {
	head := w.Ray.Head(cluster.UID)
	if !head.Healthy() || w.Kubelet.Process(head.Pod, rayapi.AutoscalerContainer) == nil {
		return errors.New("the cluster runs no autoscaler")
	}
	cluster = cluster.DeepCopy()
	group := groupOf(cluster, groupName)
	if group == nil {
		return fmt.Errorf("the cluster has no worker group %q", groupName)
	}
	if len(w.named(group)) > 0 {
		return errors.New("the autoscaler is still waiting for the workers that it named to go")
	}
	to = min(max(to, ptr.Deref(group.MinReplicas, 0)), ptr.Deref(group.MaxReplicas, to))
	group.Replicas, group.ScaleStrategy.WorkersToDelete = &to, nil
	replicas := w.replicasOf(cluster, group)
	for _, hosts := range replicas[:max(len(replicas)-int(to), 0)] {
		group.ScaleStrategy.WorkersToDelete = append(group.ScaleStrategy.WorkersToDelete, hosts...)
	}
	_, err := w.API.Update(apiserver.Autoscaler, cluster)
	if err == nil && len(group.ScaleStrategy.WorkersToDelete) > 0 {
		w.clearNamesLater(cluster, group.GroupName)
	}
	return err
}

func groupOf(cluster *rayv1.RayCluster, name string) *rayv1.WorkerGroupSpec {
	for i := range cluster.Spec.WorkerGroupSpecs {
		if group := &cluster.Spec.WorkerGroupSpecs[i]; name == "" || group.GroupName == name {
			return group
		}
	}
	return nil
}

// replicasOf lists the names of a group's pods by replica, the oldest first.
func (w *World) replicasOf(cluster *rayv1.RayCluster, group *rayv1.WorkerGroupSpec) [][]string {
	pods := slices.DeleteFunc(apiserver.Labelled[*corev1.Pod](w.API, rayapi.ClusterLabel, cluster.Name), func(pod *corev1.Pod) bool {
		return !rayapi.IsWorker(pod) || !rayapi.IsActive(pod) || pod.Labels[rayapi.GroupLabel] != group.GroupName
	})
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	var replicas [][]string
	position := map[string]int{}
	for _, pod := range pods {
		replica := cmp.Or(pod.Labels[rayapi.ReplicaNameLabel], pod.Name)
		if _, seen := position[replica]; !seen {
			position[replica], replicas = len(replicas), append(replicas, nil)
		}
		replicas[position[replica]] = append(replicas[position[replica]], pod.Name)
	}
	return replicas
}

// named returns the workers in workersToDelete that still exist.
func (w *World) named(group *rayv1.WorkerGroupSpec) []string {
	return slices.DeleteFunc(slices.Clone(group.ScaleStrategy.WorkersToDelete), func(name string) bool {
		return apiserver.Find[*corev1.Pod](w.API, name) == nil
	})
}

func (w *World) clearNamesLater(old *rayv1.RayCluster, groupName string) {
	w.Kernel.After(autoscalerRound, func() {
		cluster := apiserver.Find[*rayv1.RayCluster](w.API, old.Name)
		if cluster == nil || cluster.UID != old.UID || groupOf(cluster, groupName) == nil {
			return
		}
		if len(w.named(groupOf(cluster, groupName))) > 0 {
			w.clearNamesLater(old, groupName)
			return
		}
		cluster = cluster.DeepCopy()
		groupOf(cluster, groupName).ScaleStrategy.WorkersToDelete = nil
		_, _ = w.API.Update(apiserver.Autoscaler, cluster)
	})
}

// FlavorLabel is the node label by which the queue manager places what it admits.
const FlavorLabel = "queue.example.com/flavor"

var flavorToleration = corev1.Toleration{Key: FlavorLabel, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}

// Admit does what a queue manager such as Kueue does to a suspended object whose turn has come.
func (w *World) Admit(obj client.Object) error {
	obj = kinds.DeepCopy(obj)
	spec, wasSuspended := suspend(obj, false)
	if !wasSuspended {
		return errors.New("it is not suspended")
	}
	if spec != nil {
		placeOnFlavor(&spec.HeadGroupSpec.Template.Spec)
		for i := range spec.WorkerGroupSpecs {
			placeOnFlavor(&spec.WorkerGroupSpecs[i].Template.Spec)
		}
	}
	_, err := w.API.Update(apiserver.QueueManager, obj)
	return err
}

// Preempt suspends an object on behalf of the queue manager.
func (w *World) Preempt(obj client.Object) error {
	obj = kinds.DeepCopy(obj)
	suspend(obj, true)
	_, err := w.API.Update(apiserver.QueueManager, obj)
	return err
}

func suspend(obj client.Object, suspended bool) (spec *rayv1.RayClusterSpec, was bool) {
	switch obj := obj.(type) {
	case *rayv1.RayCluster:
		spec, was, obj.Spec.Suspend = &obj.Spec, ptr.Deref(obj.Spec.Suspend, false), &suspended
	case *rayv1.RayJob:
		spec, was, obj.Spec.Suspend = obj.Spec.RayClusterSpec, obj.Spec.Suspend, suspended
	case *rayv1.RayService:
		// A service is held back either whole, or by way of its clusters.
		spec, was = &obj.Spec.RayClusterSpec, obj.Spec.Suspend
		if ptr.Deref(spec.Suspend, false) && !suspended {
			spec.Suspend, was = new(false), true
		}
		obj.Spec.Suspend = suspended
	}
	return spec, was
}

func placeOnFlavor(pod *corev1.PodSpec) {
	if pod.NodeSelector == nil {
		pod.NodeSelector = map[string]string{}
	}
	pod.NodeSelector[FlavorLabel] = "default"
	if !slices.Contains(pod.Tolerations, flavorToleration) {
		pod.Tolerations = append(pod.Tolerations, flavorToleration)
	}
}
