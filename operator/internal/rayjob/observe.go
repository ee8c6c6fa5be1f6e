package rayjob

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// observe reads what the next decision needs, and changes nothing in Kubernetes or Ray. The order matters: the
// submitter is read before Ray is asked, so that a submitter that had ended by then cannot have submitted since.
// With an error, the observation is incomplete and serves only to report.
func (r *reconciliation) observe(ctx context.Context) (*lifecycle.Observation, error) {
	o := lifecycle.NewObservation(r.Config, r.Object, r.Memory.about(r.Object))
	o.Faults = r.faults.Message
	reads := [...]func(context.Context, *lifecycle.Observation) error{
		r.observeEarlierLife,
		r.observeCluster, r.observeStrayClusters, r.observeSubmitter, r.observeJobInRay, r.observeRecordedHead,
		r.observeSession, r.observeJobsInTheWay, r.observeSubmitterAgain, r.observeWorkers, r.observeEvidence,
		r.observeClusterPods,
	}
	for _, read := range reads {
		o.Now = r.Now()
		if err := read(ctx, o); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (r *reconciliation) observeCluster(ctx context.Context, o *lifecycle.Observation) (err error) {
	name := o.ClusterName()
	if name == "" {
		// A cluster that a suspended job waits to use is not idle.
		r.borrowers.note(client.ObjectKeyFromObject(o.Job), lifecycle.SelectedCluster(o.Job))
		return nil
	}
	if name == lifecycle.SelectedCluster(o.Job) && o.FollowsCluster() {
		r.borrowers.note(client.ObjectKeyFromObject(o.Job), name)
	}
	cluster, err := child.Peek[rayv1.RayCluster](ctx, &r.Context, name)
	if err == nil && !o.IsItsCluster(cluster) && o.NeedsLiveCluster() {
		cluster, err = child.FindLive[rayv1.RayCluster](ctx, &r.Context, name)
	}
	if err != nil {
		return err
	}
	if o.MayHaveOrphanedHead(cluster) {
		head, err := rayhead.Pod(ctx, &r.Context, r.API.Live, o.Record.Head.Name)
		if err != nil {
			return err
		}
		o.NoteRecordedHead(head, cluster)
	}
	o.SetCluster(cluster)
	o.Head, err = rayhead.Pod(ctx, &r.Context, kube.Uncopied(r.API.Cache), o.HeadName())
	return err
}

func (r *reconciliation) observeStrayClusters(ctx context.Context, o *lifecycle.Observation) error {
	var list rayv1.RayClusterList
	if err := r.API.Cache.List(ctx, &list, r.Scope(rayv1.OriginNameLabel, o.Job.Name)); err != nil {
		return fmt.Errorf("listing the job's clusters: %w", err)
	}
	for i := range list.Items {
		cluster := &list.Items[i]
		if cluster.Name != o.Job.Status.RayClusterName && cluster.DeletionTimestamp == nil &&
			metav1.IsControlledBy(cluster, o.Job) {
			o.StrayClusters = append(o.StrayClusters, cluster)
		}
	}
	slices.SortFunc(o.StrayClusters, func(a, b *rayv1.RayCluster) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

// observeRecordedHead reads the pod that the job was submitted to, and why it went if it has.
func (r *reconciliation) observeRecordedHead(ctx context.Context, o *lifecycle.Observation) (err error) {
	name := o.RecordedHeadName()
	if name == "" {
		return nil
	}
	if o.RecordedHead = o.Head; o.Head == nil || o.Head.Name != name {
		o.RecordedHead, err = rayhead.Pod(ctx, &r.Context, r.API.Cache, name)
	}
	if err == nil && o.NeedsLiveRecordedHead() {
		o.RecordedHead, err = rayhead.Pod(ctx, &r.Context, r.API.Live, name)
	}
	if err != nil || !o.NeedsLiveLostHead() {
		return err
	}
	cluster, err := child.FindLive[rayv1.RayCluster](ctx, &r.Context, o.Cluster.Name)
	if o.IsItsCluster(cluster) {
		o.LostHead = podstate.LostHeadOf(cluster)
	}
	return err
}

func (r *reconciliation) observeWorkers(ctx context.Context, o *lifecycle.Observation) error {
	if !o.NeedsWorkers() {
		return nil
	}
	pods, err := r.podsOf(ctx, r.API.Cache, o.Cluster)
	o.Workers = slices.DeleteFunc(pods, podstate.IsHead)
	return err
}

// observeClusterPods asks the API server only once the cache shows no pod.
func (r *reconciliation) observeClusterPods(ctx context.Context, o *lifecycle.Observation) error {
	if !o.NeedsClusterPods() {
		return nil
	}
	name := o.Job.Status.RayClusterName
	for _, from := range []kube.Reader{r.API.Cache, r.API.Live} {
		var pods corev1.PodList
		if err := from.List(ctx, &pods, r.Scope(rayv1.ClusterLabel, name)); err != nil {
			return fmt.Errorf("listing the pods of RayCluster %s: %w", name, err)
		}
		if o.PodsRemain = r.anyHoldsResources(pods.Items); o.PodsRemain {
			return nil
		}
	}
	return nil
}

// anyHoldsResources does not count a pod on a lost node, which would otherwise be waited for without end.
func (r *reconciliation) anyHoldsResources(pods []corev1.Pod) bool {
	return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		hasEnded := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		return !hasEnded && !podstate.Overdue(&pod, r.Now()) && metav1.GetControllerOfNoCopy(&pod) != nil
	})
}
