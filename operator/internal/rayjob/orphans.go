package rayjob

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// adoptOrphans owns again the clusters, the submitter and the Service that were made for a job of this name. A cluster
// that is not the attempt's is then a stray.
// A job may delete itself, so it waits until a restored cluster has in turn adopted its pods.
func (r *reconciliation) adoptOrphans(ctx context.Context) (mustWait bool, err error) {
	job := r.Object
	var clusters rayv1.RayClusterList
	if err := r.API.Cache.List(ctx, &clusters, r.Scope(rayv1.OriginNameLabel, job.Name)); err != nil {
		return true, fmt.Errorf("listing the job's clusters: %w", err)
	}
	slices.SortFunc(clusters.Items, func(a, b rayv1.RayCluster) int { return strings.Compare(a.Name, b.Name) })
	var errs []error
	for i := range clusters.Items {
		r.hasRestoredCluster = r.hasRestoredCluster || lifecycle.IsFreshFromBackup(&clusters.Items[i])
		if cluster := &clusters.Items[i]; r.mayAdoptCluster(cluster) {
			if child.AwaitsFirstReconcile(cluster) {
				return true, nil
			}
			errs = append(errs, adopt[rayv1.RayCluster](ctx, r, cluster.Name))
		}
	}
	err = errors.Join(append(errs,
		r.adoptSubmitter(ctx), r.adoptDiagnostics(ctx), adopt[corev1.Service](ctx, r, render.JobHeadServiceName(job)))...)
	return err != nil, err
}

// adoptSubmitter deletes one that is still at work for a predecessor, since this job may never need its name.
func (r *reconciliation) adoptSubmitter(ctx context.Context) error {
	submitter, err := child.Peek[batchv1.Job](ctx, &r.Context, r.Object.Name)
	switch {
	case submitter == nil || !child.IsOrphanOf(submitter, rayv1.RayJobKind, r.Object):
		return err
	case conditions.JobFinished(submitter), lifecycle.Submits(submitter, r.Object):
		return child.Adopt(ctx, &r.Context, submitter.DeepCopy(), child.Controller(rayv1.RayJobKind, r.Object))
	default:
		return child.Delete(ctx, &r.Context, "", submitter)
	}
}

// adoptDiagnostics is only for a restored job. These Secrets are not cached, so every new job would pay a request, and
// one that a user has orphaned is the record of another job.
func (r *reconciliation) adoptDiagnostics(ctx context.Context) error {
	job := r.Object
	mayHaveSome := job.Status.ObservedGeneration == 0 || len(job.Status.Attempts) > 0 || job.Status.Diagnostics != nil
	if job.Labels[rayv1.VeleroRestoreLabel] == "" || !mayHaveSome {
		return nil
	}
	var secrets corev1.SecretList
	if err := r.API.Live.List(ctx, &secrets, r.Scope(rayv1.OriginNameLabel, job.Name)); err != nil {
		return fmt.Errorf("listing the job's diagnostics: %w", err)
	}
	var errs []error
	for i := range secrets.Items {
		if secret := &secrets.Items[i]; render.HoldsDiagnostics(secret) && child.IsOrphanOf(secret, rayv1.RayJobKind, job) {
			errs = append(errs, child.Adopt(ctx, &r.Context, secret, child.Controller(rayv1.RayJobKind, job)))
		}
	}
	return errors.Join(errs...)
}

// mayAdoptCluster leaves alone an orphaned cluster that the user has kept in order to select it.
func (r *reconciliation) mayAdoptCluster(cluster *rayv1.RayCluster) bool {
	hasGeneratedName := strings.HasPrefix(cluster.Name, r.Object.Name+"-")
	return child.IsOrphanOf(cluster, rayv1.RayJobKind, r.Object) && hasGeneratedName &&
		lifecycle.SelectedCluster(r.Object) == ""
}

func adopt[T any, P child.Object[T]](ctx context.Context, r *reconciliation, name string) error {
	obj, err := child.Peek[T, P](ctx, &r.Context, name)
	if obj == nil || !child.IsOrphanOf(obj, rayv1.RayJobKind, r.Object) {
		return err
	}
	return child.Adopt[T](ctx, &r.Context, P(obj.DeepCopy()), child.Controller(rayv1.RayJobKind, r.Object))
}

// observeEarlierLife asks the API server for the cluster of a job that may have been restored, since the cache may not
// show it yet.
func (r *reconciliation) observeEarlierLife(ctx context.Context, o *lifecycle.Observation) error {
	if !o.NeedsRestoredCluster(r.hasRestoredCluster) {
		return nil
	}
	var clusters rayv1.RayClusterList
	if err := r.API.Live.List(ctx, &clusters, r.Scope(rayv1.OriginNameLabel, o.Job.Name)); err != nil {
		return fmt.Errorf("listing the job's clusters: %w", err)
	}
	for i := range clusters.Items {
		cluster := &clusters.Items[i]
		// Without a record, a cluster that a deletion has merely orphaned says nothing about this job.
		isEvidence := o.Job.Annotations[lifecycle.RecordAnnotation] != "" || lifecycle.IsFreshFromBackup(cluster)
		if isEvidence && (r.mayAdoptCluster(cluster) || metav1.IsControlledBy(cluster, o.Job)) {
			o.RestoredCluster = max(o.RestoredCluster, cluster.Name)
		}
	}
	return nil
}
