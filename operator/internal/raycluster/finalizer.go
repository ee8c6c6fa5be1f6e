package raycluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/pods"
)

const defaultCleanupTimeout = 5 * time.Minute

func cleansRedis(cfg *config.Config, cluster *rayv1.RayCluster) bool {
	return cfg.RedisCleanup && cluster.GcsBackend() == rayv1.GcsBackendRedis
}

func finalize(ctx context.Context, p *reconciliation) error {
	switch finalizers := p.Object.Finalizers; {
	case slices.Contains(finalizers, rayv1.IdleTerminationFinalizer):
		return announceIdleDeletion(ctx, p)
	case slices.Contains(finalizers, rayv1.RedisCleanupFinalizer):
		return cleanUpRedis(ctx, p)
	default:
		return nil
	}
}

// announceIdleDeletion leaves a trace of why a cluster went. That is all that the autoscaler's finalizer is for.
func announceIdleDeletion(ctx context.Context, p *reconciliation) error {
	if err := p.RemoveFinalizer(ctx, rayv1.IdleTerminationFinalizer); err != nil {
		return err
	}
	p.Eventf(kube.ActionDelete, "DeletedIdleRayCluster",
		"Ray's autoscaler deleted the cluster, since no driver was connected for the time in idleTerminationOptions")
	return nil
}

// cleanUpRedis erases a deleted cluster's keys, and lets the cluster go in bounded time whether or not that works.
func cleanUpRedis(ctx context.Context, p *reconciliation) error {
	cluster := p.Object
	switch {
	case cluster.GcsBackend() == rayv1.GcsBackendRocksDB,
		slices.Contains(cluster.Finalizers, metav1.FinalizerOrphanDependents):
		return p.RemoveFinalizer(ctx, rayv1.RedisCleanupFinalizer)
	case !cleansRedis(p.Config, cluster):
		return abandonKeys(ctx, p, "fault tolerance or Redis cleanup has been switched off")
	}

	job, waiting, err := runCleanup(ctx, p)
	waiting = obstacle.FromError(err).Or(waiting)
	exit := exitBesideSidecar(ctx, p, job)
	switch {
	case errors.Is(err, errOrphaned), job != nil && conditions.JobSucceeded(job), exit != nil && exit.ExitCode == 0:
		return p.RemoveFinalizer(ctx, rayv1.RedisCleanupFinalizer)
	case exit != nil:
		return abandonKeys(ctx, p, fmt.Sprintf("Job %s failed with the exit code %d", job.Name, exit.ExitCode))
	case job != nil && conditions.JobFailure(job) != nil:
		return abandonKeys(ctx, p, "Job "+job.Name+" failed: "+conditions.JobFailure(job).Message)
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return abandonKeys(ctx, p, "no Job can be created in a namespace that is being deleted")
	case p.Reached(cleanupDeadline(p)):
		return abandonKeys(ctx, p, "the time for cleanup ran out; "+waiting.Message)
	}
	if p.Config.Gates.RayClusterStatusConditions && waiting.Exists() {
		cluster.Status.ObservedGeneration = cluster.Generation
		p.Conditions(&cluster.Status.Conditions).Set(rayv1.ConditionReady, false, rayv1.ReasonDeleting,
			"Redis cleanup is waiting: "+waiting.Message)
	}
	return err
}

// runCleanup starts the Job only once the head has gone, since GCS writes its keys again until it ends.
func runCleanup(ctx context.Context, p *reconciliation) (*batchv1.Job, obstacle.Obstacle, error) {
	wanted := render.RedisCleanupJob(p.Config, p.Object)
	running := obstacle.Newf(rayv1.ReasonDeleting, "Job %s has not finished", wanted.Name)
	job, err := child.Find[batchv1.Job](ctx, &p.Context, wanted.Name)
	isOwn := job != nil && metav1.IsControlledBy(job, p.Object)
	if isOwn || err != nil {
		return job, running, err
	}

	key := client.ObjectKeyFromObject(p.Object)
	view, err := p.Pods.List(ctx, key)
	if err == nil && !isWaitingForHead(observe(p, view)) {
		view, err = p.Pods.Refresh(ctx, key)
	}
	if err == nil {
		err = checkNotOrphaned(observe(p, view))
	}
	if err != nil {
		return nil, obstacle.Obstacle{}, err
	}
	s := observe(p, view)
	var next plan
	next.remove(ofAll, "the cluster is being deleted", s.own...)
	deletePods(ctx, p, p.Memory.refusals.withoutBackedOff(&p.Context, next, false).deletions)
	switch {
	case len(s.heads) > 0:
		if view.Unconfirmed || next.changesPods() {
			p.RequeueAfter(pods.Patience)
		}
		return nil, p.Memory.refusals.deletes.obstacle().Or(obstacle.Newf(rayv1.ReasonDeleting, "head pod %s has not gone",
			s.heads[0].Name)), nil
	case slices.Contains(p.Object.Finalizers, metav1.FinalizerDeleteDependents):
		return nil, obstacle.Newf(rayv1.ReasonDeleting,
			"the garbage collector is deleting the cluster's dependents, and would delete the Job"), nil
	}
	// A stale copy of a cluster that has gone must not erase the keys of a successor with the same fixed namespace.
	if err := p.Confirm(ctx); err != nil {
		return nil, obstacle.Obstacle{}, err
	}
	job, err = child.Ensure(ctx, &p.Context, "RedisCleanupJob", wanted)
	return job, running, err
}

// isWaitingForHead reports whether there is nothing to decide before a terminating head has gone.
func isWaitingForHead(s *situation) bool {
	return len(s.heads) > 0 && replica(s.own).all(podstate.Terminating)
}

// errOrphaned means that the cluster was deleted with --cascade=orphan, so that its pods and its keys are to stay.
var errOrphaned = errors.New("the cluster's dependents have been orphaned")

// checkNotOrphaned goes by the pods, since the garbage collector removes its finalizer as soon as it has orphaned them.
func checkNotOrphaned(s *situation) error {
	// Workers that are all on their way out, without a head, may be the rest of this operator's own deletion.
	hasPodToKeep := len(s.heads) > 0 || !replica(s.own).all(podstate.Terminating)
	if hasPodToKeep && replica(s.own).all(isOwnerless) {
		return errOrphaned
	}
	return nil
}

// exitCheckInterval is how long a cleanup may take before its pod is looked at, and how often it is then.
const exitCheckInterval = 10 * time.Second

// exitBesideSidecar returns how the cleanup ended if a service mesh's proxy keeps its Job, which may be nil, running.
func exitBesideSidecar(ctx context.Context, p *reconciliation, job *batchv1.Job) *corev1.ContainerStateTerminated {
	if job == nil || conditions.JobFinished(job) || !p.Reached(job.CreationTimestamp.Add(exitCheckInterval)) {
		return nil
	}
	p.RequeueAfter(exitCheckInterval)
	var list corev1.PodList
	if p.API.Live.List(ctx, &list, p.Scope(batchv1.ControllerUidLabel, string(job.UID))) != nil || len(list.Items) == 0 {
		return nil
	}
	// The Job is not retried, so it has one pod.
	return podstate.ExitBesideSidecar(&list.Items[0], podstate.StartCommandEnv)
}

// cleanupDeadline gives cleanup a chance even if the operator was down for the whole of the timeout.
func cleanupDeadline(p *reconciliation) time.Time {
	timeout := defaultCleanupTimeout
	if seconds, err := strconv.ParseInt(p.Object.Annotations[rayv1.RedisDeletionTimeoutAnnotation], 10,
		32); err == nil && seconds >= 0 {
		timeout = timing.Seconds(int32(seconds))
	}
	if p.Memory.deletionNoticed.IsZero() {
		p.Memory.deletionNoticed = p.Now()
	}
	deadline := timing.After(p.Object.DeletionTimestamp.Time, timeout)
	chance := p.Memory.deletionNoticed.Add(min(timeout, time.Minute))
	if chance.After(deadline) {
		return chance
	}
	return deadline
}

func abandonKeys(ctx context.Context, p *reconciliation, cause string) error {
	if err := p.RemoveFinalizer(ctx, rayv1.RedisCleanupFinalizer); err != nil {
		return err
	}
	p.Warnf(kube.ActionCleanup, "ForceDeletedStuckCluster", "The keys of storage namespace %s may be left in Redis: %s",
		render.StorageNamespace(p.Object), cause)
	return nil
}
