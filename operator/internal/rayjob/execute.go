package rayjob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/pods"
)

const (
	clusterNoun   child.Noun = rayv1.RayClusterKind
	submitterNoun child.Noun = "RayJobSubmitter"
)

// errPostponed ends a plan's steps without failing the reconcile. The step has said why the job waits, and until when.
var errPostponed = errors.New("the step has to be tried again later")

// wakeUpBackoff is slow, since a dashboard that cannot reach its agent takes 10 s to say so.
var wakeUpBackoff = timing.Backoff{First: 2 * time.Second, Limit: 5 * time.Minute}

// execute carries out a plan, and reports whether all its Steps were done.
func (r *reconciliation) execute(ctx context.Context, plan lifecycle.Plan) (done bool, err error) {
	status := &r.Object.Status
	*status, r.waiting, r.Memory.attempt.stopBegan = plan.Status, plan.Waiting, plan.StopBegan
	r.RequeueAt(plan.RequeueAt)
	for _, warning := range plan.Warnings {
		r.EventAfterStatus(kube.Warning, actionOf(warning), reconciler.EventReason(warning.Reason), warning.Message)
	}
	var errs []error
	for _, step := range plan.Upkeep {
		errs = append(errs, r.do(ctx, step))
	}
	for _, step := range plan.Steps {
		switch err := r.do(ctx, step); {
		case errors.Is(err, errPostponed):
			return false, errors.Join(errs...)
		case err != nil:
			lifecycle.ReportFailedStep(r.Conditions(&status.Conditions), status, step, obstacle.FromError(err))
			return false, errors.Join(append(errs, err)...)
		}
	}
	return true, errors.Join(errs...)
}

func (r *reconciliation) do(ctx context.Context, step lifecycle.Step) error {
	c := &r.Context
	switch step := step.(type) {
	case lifecycle.StoreStatus:
		r.report()
		return r.Commit(ctx)
	case lifecycle.Annotate:
		return r.Annotate(ctx, step.Key, step.Value)
	case lifecycle.AddFinalizer:
		return r.AddFinalizer(ctx, rayv1.RayJobFinalizer)
	case lifecycle.RemoveFinalizer:
		return r.RemoveFinalizer(ctx, rayv1.RayJobFinalizer)
	case lifecycle.DeleteSelf:
		// The job has changed by being deleted, so no status is stored afterwards.
		return cmp.Or(child.Delete(ctx, c, "", r.Object), reconciler.ErrStale)
	case lifecycle.Warning:
		r.Warnf(actionOf(step), reconciler.EventReason(step.Reason), "%s", step.Message)
		return nil
	case lifecycle.CreateCluster:
		return r.createCluster(ctx, step.Cluster)
	case lifecycle.DeleteCluster:
		return child.Delete(ctx, c, clusterNoun, step.Cluster)
	case lifecycle.SuspendWorkers:
		cluster := step.Cluster.DeepCopy()
		for i := range cluster.Spec.WorkerGroupSpecs {
			cluster.Spec.WorkerGroupSpecs[i].Suspend = new(true)
		}
		return child.Update(ctx, c, clusterNoun, cluster)
	case lifecycle.AnnotateCluster:
		edit := apiwrite.Metadata{
			ResourceVersion: step.Cluster.ResourceVersion, Annotations: map[string]*string{step.Key: &step.Value},
		}
		return child.Patch(ctx, c, "", step.Cluster.DeepCopy(), edit.Patch())
	case lifecycle.KeepHeadService:
		return r.keepHeadService(ctx)
	case lifecycle.CreateSubmitter:
		return r.createSubmitter(ctx, step)
	case lifecycle.DeleteSubmitter:
		return child.Delete(ctx, c, submitterNoun, step.Job)
	case lifecycle.EndSubmitter:
		patch := `{"metadata":{"uid":"` + string(step.Job.UID) + `"},"spec":{"activeDeadlineSeconds":1}}`
		return child.Patch(ctx, c, "", step.Job.DeepCopy(), []byte(patch))
	case lifecycle.ReleaseSidecar:
		if err := r.Confirm(ctx); err != nil {
			return err
		}
		return r.Pods.Patch(ctx, step.Head, pods.Change{Mark: render.SubmitAnnotation})
	case lifecycle.KeepDiagnostics:
		return r.keepDiagnostics(ctx, step)
	case lifecycle.DeleteDiagnostics:
		return r.deleteDiagnostics(ctx, step.SecretName)
	default:
		return r.doInRay(ctx, step)
	}
}

func (r *reconciliation) doInRay(ctx context.Context, step lifecycle.Step) error {
	switch step := step.(type) {
	case lifecycle.SubmitToRay:
		return r.submit(ctx, step.Submission)
	case lifecycle.StopInRay:
		err := r.command(ctx, func(at dashboard.Target) error { return r.Ray.StopJob(ctx, at, step.ID) })
		if step.BestEffort && errors.Is(err, errPostponed) {
			return nil
		}
		return err
	case lifecycle.DeleteInRay:
		return r.command(ctx, func(at dashboard.Target) error { return r.Ray.DeleteJob(ctx, at, step.ID) })
	case lifecycle.WakeJobAgent:
		return r.wakeJobAgent(ctx, step.ID)
	default:
		return fmt.Errorf("the step %T is not known", step)
	}
}

func (r *reconciliation) createCluster(ctx context.Context, wanted *rayv1.RayCluster) error {
	blocked, err := child.StoreInUse(ctx, &r.Context, wanted)
	if err != nil {
		return err
	}
	if blocked.Exists() {
		r.waiting = blocked
		return errPostponed
	}
	if restore := wanted.Labels[rayv1.VeleroRestoreLabel]; restore != "" {
		wanted.Annotations = child.Merged(wanted.Annotations, map[string]string{lifecycle.RestoreSeenAnnotation: restore})
	}
	_, err = child.Create(ctx, &r.Context, clusterNoun, wanted)
	return err
}

func (r *reconciliation) keepHeadService(ctx context.Context) error {
	cluster, rendered := r.seen.Cluster, &r.Memory.attempt.headService
	ensure := child.EnsureService
	if rendered.service == nil {
		ensure = child.EnsureFirstService
	}
	if rendered.cluster != cluster.UID || rendered.generation != cluster.Generation {
		*rendered = renderedService{
			cluster.UID, cluster.Generation, child.Stamp(render.JobHeadService(r.Config, r.Object, cluster)),
		}
	}
	_, err := ensure(ctx, &r.Context, rendered.service, r.seen.Head)
	return err
}

// createSubmitter replaces the Job of an earlier attempt, which has the same name.
func (r *reconciliation) createSubmitter(ctx context.Context, step lifecycle.CreateSubmitter) error {
	job, err := child.Create(ctx, &r.Context, submitterNoun, step.Job)
	if err != nil || lifecycle.Submits(job, r.Object) {
		return err
	}
	if !child.Belongs(job, step.Job) {
		return child.NameTaken(job)
	}
	r.RequeueAfter(rayhead.PollInterval)
	if err := child.Delete(ctx, &r.Context, submitterNoun, job); err != nil {
		return err
	}
	return errPostponed
}

// submit remembers Ray's answer for the next decision.
func (r *reconciliation) submit(ctx context.Context, submission dashboard.Submission) error {
	memory := &r.Memory.attempt
	return r.command(ctx, func(at dashboard.Target) error {
		switch err := r.Ray.SubmitJob(ctx, at, submission); {
		case errors.Is(err, dashboard.ErrRefused):
			memory.refusal = err
		case err == nil, errors.Is(err, dashboard.ErrExists):
			memory.accepted = true
		default:
			return err
		}
		return nil
	})
}

// command sends Ray a request that changes something. One that Ray does not take is postponed.
func (r *reconciliation) command(ctx context.Context, call func(dashboard.Target) error) error {
	// The call confirms by itself, but a failure of that must not pass for Ray's.
	if err := r.Confirm(ctx); err != nil {
		return err
	}
	err := r.callRay(ctx, r.seen, call)
	if r.Memory.attempt.commands.Note(&r.Context, err); err != nil {
		r.waiting = obstacle.FromError(err)
		return errPostponed
	}
	return nil
}

// wakeJobAgent submits the job's id again. Of the calls that reach the head's own agent only that one is harmless. It
// carries no real entrypoint, in case Ray's record of the job has gone meanwhile.
func (r *reconciliation) wakeJobAgent(ctx context.Context, id string) error {
	if err := r.Confirm(ctx); err != nil {
		return err
	}
	err := r.callRay(ctx, r.seen, func(at dashboard.Target) error {
		return r.Ray.SubmitJob(ctx, at, dashboard.Submission{ID: id, Entrypoint: "exit 1"})
	})
	failures := &r.Memory.attempt.wakeUps
	if err == nil || errors.Is(err, dashboard.ErrExists) {
		*failures = lifecycle.Failures{}
		return nil
	}
	failures.Err = err
	failures.Fail(r.Now(), wakeUpBackoff)
	return errPostponed
}
