package rayjob

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
)

// observeSubmitter runs before Ray is asked.
func (r *reconciliation) observeSubmitter(ctx context.Context, o *lifecycle.Observation) error {
	if o.NeedsSubmitterJob() {
		job, err := child.Peek[batchv1.Job](ctx, &r.Context, o.Job.Name)
		if err != nil {
			return err
		}
		o.SetSubmitterJob(job)
		r.recallSubmitterExit(o)
	}
	if o.Mode == rayv1.SidecarMode {
		o.Submitter = lifecycle.SidecarOf(o.Head)
	}
	switch {
	case o.NeedsSubmitterGone():
		return r.observeSubmitterGone(ctx, o)
	case o.NeedsLiveSubmitter():
		return r.readSubmitterLive(ctx, o)
	default:
		return nil
	}
}

// observeSubmitterAgain reads what Ray's answer has made necessary.
func (r *reconciliation) observeSubmitterAgain(ctx context.Context, o *lifecycle.Observation) error {
	if o.Ray.Job.Status.Terminal() && o.NeedsLiveSubmitter() {
		return r.readSubmitterLive(ctx, o)
	}
	if o.NeedsSubmitterExit() {
		// After a failure the submitter is waited for, which its grace period bounds.
		if pods, err := r.submitterPods(ctx); err == nil {
			r.noteSubmitterExit(o, pods)
			r.recallSubmitterExit(o)
		}
	}
	if !o.NeedsSubmitterTrouble() {
		return nil
	}
	last := &r.Memory.attempt
	if o.Submitter.Ended() || r.Now().Sub(last.diagnosedAt) >= lifecycle.DiagnosisInterval {
		last.submitterTrouble, last.diagnosedAt = r.diagnoseSubmitter(ctx, o), r.Now()
	}
	o.SubmitterTrouble = last.submitterTrouble
	return nil
}

func (r *reconciliation) readSubmitterLive(ctx context.Context, o *lifecycle.Observation) error {
	switch {
	case o.Mode == rayv1.SidecarMode && o.Head == nil:
		head, err := rayhead.Pod(ctx, &r.Context, r.API.Live, o.Cluster.Status.Head.PodName)
		o.Submitter = lifecycle.SidecarOf(head)
		return err
	case o.Mode == rayv1.K8sJobMode:
		job, err := child.FindLive[batchv1.Job](ctx, &r.Context, o.Job.Name)
		o.SetSubmitterJob(job)
		return err
	default:
		return nil
	}
}

func (r *reconciliation) observeSubmitterGone(ctx context.Context, o *lifecycle.Observation) error {
	cached := o.Submitter
	if err := r.readSubmitterLive(ctx, o); err != nil || o.SubmitterJob != nil {
		return err
	}
	// The pods of a Job that has only just gone may still run.
	o.Submitter = cached
	pods, err := r.submitterPods(ctx)
	o.SubmitterGone = err == nil && !r.anyHoldsResources(pods)
	return err
}

func (r *reconciliation) noteSubmitterExit(o *lifecycle.Observation, pods []corev1.Pod) {
	job, memory := o.Submitter.Job, &r.Memory.attempt
	for i := range pods {
		exit := podstate.ExitBesideSidecar(&pods[i], podstate.SubmissionIDEnv)
		if exit != nil && metav1.IsControlledBy(&pods[i], job) {
			memory.submitterExit, memory.exitedIn = exit, job.UID
		}
	}
}

func (r *reconciliation) recallSubmitterExit(o *lifecycle.Observation) {
	if job := o.Submitter.Job; job != nil && job.UID == r.Memory.attempt.exitedIn {
		o.SetSubmitterExit(r.Memory.attempt.submitterExit)
	}
}

// diagnoseSubmitter explains the submitter's newest pod. An exit that it finds counts only from the next observation,
// in which Ray is asked afterwards.
func (r *reconciliation) diagnoseSubmitter(ctx context.Context, o *lifecycle.Observation) obstacle.Obstacle {
	pods, err := r.submitterPods(ctx)
	r.noteSubmitterExit(o, pods)
	switch {
	case err != nil:
		return obstacle.FromError(err)
	case len(pods) == 0:
		return obstacle.Newf(rayv1.ReasonCreateRefused,
			"Job %s has no pod; its events say whether a quota or a policy refuses one", r.Object.Name)
	case pods[len(pods)-1].Status.Phase == corev1.PodSucceeded:
		return obstacle.Obstacle{}
	default:
		return obstacle.FromPod(&pods[len(pods)-1])
	}
}

// submitterPods reads from the API server, oldest first. These pods carry none of Ray's labels, and are in no cache.
func (r *reconciliation) submitterPods(ctx context.Context) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := r.API.Live.List(ctx, &list, r.Scope(batchv1.JobNameLabel, r.Object.Name)); err != nil {
		return nil, fmt.Errorf("listing the submitter's pods: %w", err)
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.Labels[rayv1.OriginKindLabel] != rayv1.RayJobKind
	})
	slices.SortFunc(pods, func(a, b corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	return pods, nil
}
