package rayjob

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// observeEvidence reads the pods before the cluster. A pod that has gone by then is in the cluster's record.
func (r *reconciliation) observeEvidence(ctx context.Context, o *lifecycle.Observation) (err error) {
	if !o.NeedsEvidence() {
		return nil
	}
	if o.Pods, err = r.podsOf(ctx, r.API.Live, o.Cluster); err != nil {
		return err
	}
	cluster, err := child.FindLive[rayv1.RayCluster](ctx, &r.Context, o.Cluster.Name)
	if err != nil {
		return err
	}
	if o.Mishaps = podstate.MishapsOn(o.Cluster); o.IsItsCluster(cluster) {
		o.Mishaps = podstate.MishapsOn(cluster)
	}
	if o.NeedsLivingNodes() && r.Activity != nil {
		// Without an answer nothing speaks for a lost node, and the attempt ends with what is known.
		_ = r.callRay(ctx, o, func(at dashboard.Target) (err error) {
			o.LivingNodes, err = r.Activity.LivingNodes(ctx, at)
			return err
		})
	}
	return nil
}

// podsOf returns a cluster's head and workers, by name.
func (r *reconciliation) podsOf(
	ctx context.Context, from kube.Reader, cluster *rayv1.RayCluster,
) ([]*corev1.Pod, error) {
	var list corev1.PodList
	if err := from.List(ctx, &list, r.Scope(rayv1.ClusterLabel, cluster.Name)); err != nil {
		return nil, fmt.Errorf("listing the pods of RayCluster %s: %w", cluster.Name, err)
	}
	var pods []*corev1.Pod
	for i := range list.Items {
		if metav1.IsControlledBy(&list.Items[i], cluster) {
			pods = append(pods, &list.Items[i])
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return pods, nil
}
