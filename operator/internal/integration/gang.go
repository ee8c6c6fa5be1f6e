package integration

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/kube"
)

const podGroupNoun child.Noun = "PodGroup"

// keepGang has nothing to do for YuniKorn and KAI, which read all they need from the pods.
func (k *keeper) keepGang(ctx context.Context, cluster Cluster) {
	switch k.Config.BatchScheduler() {
	case config.Volcano:
		if !render.HasOwnVolcanoGroup(cluster.RayCluster) {
			return
		}
		if cluster.Suspended {
			k.shrinkVolcanoGroup(ctx, render.VolcanoPodGroup(cluster, rayv1.RayClusterKind, render.Gang{}))
		} else {
			k.keepVolcanoGroup(ctx, render.VolcanoPodGroup(cluster, rayv1.RayClusterKind, render.VolcanoGang(&cluster.Spec)))
		}
	case config.SchedulerPlugins:
		// This scheduler reserves nothing for a group without pods, so there is nothing to release.
		if wanted, asked := render.CoschedulingPodGroup(cluster.RayCluster); asked {
			keep(ctx, k, podGroupNoun, wanted, func(existing *foreign.CoschedulingPodGroup) bool {
				sized := wanted.Spec
				sized.ScheduleTimeoutSeconds = existing.Spec.ScheduleTimeoutSeconds
				// Following an autoscaler would make a new head wait for workers that may never fit.
				return !cluster.Spec.Autoscales() && set(&existing.Spec, sized)
			})
		}
	case config.WorkloadAware:
		k.keepWorkload(ctx, cluster)
	}
}

// set reports whether the value is a new one.
func set[T any](field *T, value T) bool {
	changed := !equality.Semantic.DeepEqual(*field, value)
	*field = value
	return changed
}

func resize(existing, wanted *foreign.VolcanoPodGroup) bool {
	members := set(&existing.Spec.MinMember, wanted.Spec.MinMember)
	resources := set(&existing.Spec.MinResources, wanted.Spec.MinResources)
	return members || resources
}

func (k *keeper) keepVolcanoGroup(ctx context.Context, wanted *foreign.VolcanoPodGroup) {
	keep(ctx, k, podGroupNoun, wanted, func(existing *foreign.VolcanoPodGroup) bool { return resize(existing, wanted) })
}

// shrinkVolcanoGroup gives back to the queue what is no longer used. It makes no group.
func (k *keeper) shrinkVolcanoGroup(ctx context.Context, wanted *foreign.VolcanoPodGroup) {
	// This is remembered under the spec alone, and keepVolcanoGroup under the whole object. So a group that was found
	// absent here is still made there, even at the same size.
	unlessSettled(k, wanted, wanted.Spec, func() bool {
		existing, err := findOwn(ctx, k, wanted)
		if existing != nil && resize(existing, wanted) {
			if err = child.Update(ctx, k.Context, "", existing); err == nil {
				k.Eventf(kube.ActionCleanup, "BatchSchedulerCleanedUp", "PodGroup %s now reserves room for %d pods",
					wanted.Name, wanted.Spec.MinMember)
			}
		}
		if obstacle.FromError(err).Exists() {
			k.Warnf(kube.ActionCleanup, "FailedToCleanupBatchScheduler", "%v", err)
		}
		k.note(false, err)
		return err == nil
	})
}

// KeepJob keeps the Volcano group that a job's clusters and its submitter share. The other schedulers
// need nothing of a job that its cluster does not give them.
func KeepJob(ctx context.Context, c *reconciler.Context, memory *Memory, job *rayv1.RayJob, valid bool) error {
	if c.Config.BatchScheduler() != config.Volcano || job.Spec.RayClusterSpec == nil || len(job.Spec.ClusterSelector) > 0 {
		return nil
	}
	var cluster *rayv1.RayCluster
	if name := job.Status.RayClusterName; name != "" {
		found, err := child.Find[rayv1.RayCluster](ctx, c, name)
		if err != nil {
			return err
		}
		if found != nil && metav1.IsControlledBy(found, job) {
			cluster = found
		}
	}
	memory.doubtWhatWasInherited(c.Now(), job.Status.ObservedGeneration)
	k := &keeper{Context: c, memory: memory}
	switch job.Status.JobDeploymentStatus {
	case rayv1.JobDeploymentNew:
		return nil
	case rayv1.JobDeploymentInitializing, rayv1.JobDeploymentWaiting, rayv1.JobDeploymentRunning:
		if cluster == nil && valid && !job.Spec.Suspend {
			// A cluster that cannot be rendered is for the job's own reconciler to report.
			cluster, _ = render.JobCluster(c.Config, job)
		}
		if cluster != nil {
			k.keepVolcanoGroup(ctx, render.VolcanoPodGroup(job, rayv1.RayJobKind, render.VolcanoJobGang(job, cluster)))
		}
	default:
		var remains render.Gang
		if cluster != nil && cluster.DeletionTimestamp == nil {
			remains = render.VolcanoGang(&cluster.Spec)
		}
		k.shrinkVolcanoGroup(ctx, render.VolcanoPodGroup(job, rayv1.RayJobKind, remains))
	}
	return errors.Join(k.errs...)
}

// keepWorkload replaces objects of the wrong size, since their specs cannot change.
func (k *keeper) keepWorkload(ctx context.Context, cluster Cluster) {
	workload, group := render.Workload(cluster.RayCluster)
	wanted := group.Spec.SchedulingPolicy
	if !render.UsesWorkload(cluster.RayCluster) || cluster.Suspended {
		wanted = foreign.SchedulingPolicy{}
	}
	unlessSettled(k, workload, wanted, func() bool {
		err := k.dropWorkloadUnless(ctx, wanted, workload, group)
		if err == nil && wanted.Gang.MinCount > 0 {
			if _, err = ensure(ctx, k, "Workload", workload); err == nil {
				_, err = ensure(ctx, k, podGroupNoun, group)
			}
		}
		k.note(wanted.Gang.MinCount > 0, err)
		return err == nil
	})
}

// dropWorkloadUnless deletes the group before the Workload that it refers to.
func (k *keeper) dropWorkloadUnless(
	ctx context.Context, wanted foreign.SchedulingPolicy, workload *foreign.Workload, group *foreign.WorkloadPodGroup,
) error {
	group, err := findOwn(ctx, k, group)
	isAsWanted := group != nil && group.Spec.SchedulingPolicy == wanted && group.DeletionTimestamp == nil
	if group != nil && !isAsWanted {
		if err = k.unprotect(ctx, group); err == nil {
			err = child.Delete(ctx, k.Context, podGroupNoun, group)
		}
	}
	if err != nil {
		return err
	}
	workload, err = findOwn(ctx, k, workload)
	hasWantedPolicy := func(t foreign.PodGroupTemplate) bool { return t.SchedulingPolicy == wanted }
	if workload != nil && !slices.ContainsFunc(workload.Spec.PodGroupTemplates, hasWantedPolicy) {
		return child.Delete(ctx, k.Context, "Workload", workload)
	}
	return err
}

// unprotect lets a group go while its pods run on.
func (k *keeper) unprotect(ctx context.Context, group *foreign.WorkloadPodGroup) error {
	kept := slices.DeleteFunc(slices.Clone(group.Finalizers), func(name string) bool {
		return name == "scheduling.k8s.io/podgroup-protection"
	})
	if len(kept) == len(group.Finalizers) {
		return nil
	}
	patch := apiwrite.Metadata{ResourceVersion: group.ResourceVersion, Finalizers: &kept}.Patch()
	return child.Patch(ctx, k.Context, "", group, patch)
}
