// Package rayservice keeps Serve applications running on a cluster, and moves them and their traffic to a new cluster
// when the cluster's config changes.
//
// This package only reads and writes. The observe files fill in a rollout.Observation, package rollout decides on a
// plan, and the execute files carry that out.
package rayservice

import (
	"context"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/rollout"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
	"github.com/raykeeper/raykeeper/operator/kube"
)

type serviceReconciliation = reconciler.Reconciliation[*rayv1.RayService, rayv1.RayServiceStatus, memory]

// reconciliation is one reconcile of a RayService.
type reconciliation struct {
	*serviceReconciliation
	spec *parsedSpec
	// clusters holds the objects behind the observation's clusters that exist, by name.
	clusters map[string]*clusterObjects
}

// New returns the reconciler of RayServices.
func New(env *reconciler.Env) reconcile.Reconciler {
	return reconciler.New(env, reconciler.Kind[*rayv1.RayService, rayv1.RayServiceStatus, memory]{
		Controller:    "rayservice-controller",
		New:           func() *rayv1.RayService { return &rayv1.RayService{} },
		Copy:          (*rayv1.RayService).DeepCopy,
		Status:        func(service *rayv1.RayService) *rayv1.RayServiceStatus { return &service.Status },
		CopyStatus:    (*rayv1.RayServiceStatus).DeepCopy,
		Touch:         func(status *rayv1.RayServiceStatus, now time.Time) { status.LastUpdateTime = timing.Timestamp(now) },
		RestorePruned: restorePruned,
		Reconcile: func(ctx context.Context, r *serviceReconciliation) error {
			return (&reconciliation{serviceReconciliation: r}).reconcile(ctx)
		},
	})
}

func restorePruned(into, from *rayv1.RayServiceStatus) {
	into.Reason, into.Message, into.Rollout = from.Reason, from.Message, from.Rollout
	into.ActiveServiceStatus.RayClusterStatus.WorkerGroups = from.ActiveServiceStatus.RayClusterStatus.WorkerGroups
	into.PendingServiceStatus.RayClusterStatus.WorkerGroups = from.PendingServiceStatus.RayClusterStatus.WorkerGroups
}

func (r *reconciliation) reconcile(ctx context.Context) error {
	service := r.Object
	if !rayv1.IsOperatorManaged(service.Spec.ManagedBy) {
		return nil
	}
	if service.DeletionTimestamp != nil {
		return r.finalize(ctx)
	}
	// This also puts back a finalizer that `kubectl replace` has dropped.
	if err := r.AddFinalizer(ctx, rayv1.RayServiceFinalizer); err != nil {
		return err
	}
	r.spec = r.Memory.spec.Get(service, func() *parsedSpec { return parseSpec(r.Config, service) })

	if suspended, err := r.followSuspension(ctx); suspended {
		r.acknowledgeSpec()
		return err
	}
	if recovered, err := r.recoverRoles(ctx); recovered || err != nil {
		return err
	}
	err := errors.Join(r.adoptOrphans(ctx), r.retireSuperseded(ctx))
	if errors.Is(err, reconciler.ErrStale) {
		return err
	}
	if rollout.HasTimedOut(&service.Status) {
		r.acknowledgeSpec()
		return err
	}
	return errors.Join(err, r.rollOut(ctx))
}

// rollOut observes, decides, acts and reports.
func (r *reconciliation) rollOut(ctx context.Context) error {
	seen, err := r.observe(ctx)
	if err != nil {
		return err
	}
	plan := rollout.Decide(seen)

	// A new status would overwrite the evidence from which these were worked out.
	if err := r.storeAdoptedMetadata(ctx); err != nil {
		return err
	}
	if err := r.storeMarks(ctx, &plan); err != nil {
		return err
	}
	outcome, err := r.execute(ctx, seen, &plan)
	if errors.Is(err, reconciler.ErrStale) {
		return err
	}

	summary := rollout.Summarize(seen, &plan, outcome)
	r.Object.Status = summary.Status
	boundApplications(&r.Object.Status)
	r.acknowledgeSpec()
	r.RequeueAt(summary.RequeueAt)
	if event := summary.Event; event.Reason != "" {
		kind := kube.Normal
		if event.IsWarning {
			kind = kube.Warning
		}
		r.EventAfterStatus(kind, kube.ActionReconcile, reconciler.EventReason(event.Reason), event.Note)
	}
	if rollout.HasTimedOut(&summary.Status) {
		r.EventAfterStatus(kube.Warning, kube.ActionReconcile, "RayServiceInitializingTimeout", summary.Status.Message)
	}
	return err
}

// acknowledgeSpec says that the status describes the current spec.
func (r *reconciliation) acknowledgeSpec() {
	r.Object.Status.ObservedGeneration = r.Object.Generation
	// A service that is suspended or has timed out does not work these out again.
	r.Conditions(&r.Object.Status.Conditions).Reaffirm(rayv1.ConditionReady, rayv1.ConditionServing,
		rayv1.ConditionUpToDate, rayv1.ConditionSuspending, rayv1.ConditionSuspended,
		rayv1.ConditionUpgradeInProgress, rayv1.ConditionRollbackInProgress)
	r.ReportValidity(rayv1.RayServiceKind, &r.Object.Status.Conditions, r.spec.faults)
	r.ReportWarning(&r.Object.Status.Conditions, r.spec.faults)
	r.ReportStall(&r.Object.Status.Conditions, r.spec.faults.Obstacle().Or(rollout.Stall(&r.Object.Status)))
}
