package rayservice

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/rollout"
)

// followSuspension reports whether the service is suspended, or on its way there or back.
func (r *reconciliation) followSuspension(ctx context.Context) (suspended bool, err error) {
	stage := rollout.SuspensionOf(r.Object)
	var remaining obstacle.Obstacle
	if stage == rollout.Suspending {
		remaining, err = r.deleteEverything(ctx)
		remaining = whatRemains(remaining, err)
	}
	r.Object.Status = stage.StatusAfter(r.Object, remaining, r.Now())

	switch {
	case remaining.Exists():
		r.RequeueAfter(rayhead.PollInterval)
	case stage == rollout.SuspendRequested, stage == rollout.Suspending, stage == rollout.Resuming:
		r.RequeueAfter(0)
	}
	// A resumption is stored before anything is made. Otherwise the next suspension could find the status still saying
	// Suspended, and delete nothing.
	return stage != rollout.NotSuspended, err
}

// whatRemains is an obstacle after any error, since something may then have been missed.
func whatRemains(found obstacle.Obstacle, err error) obstacle.Obstacle {
	if err == nil {
		return found
	}
	return obstacle.FromError(err).Or(found).Or(obstacle.Newf(rayv1.ReasonDeleting, "%v", err))
}

// deleteEverything returns the first thing that had not gone yet.
func (r *reconciliation) deleteEverything(ctx context.Context) (obstacle.Obstacle, error) {
	// A list that came before this could miss what an earlier operator still made.
	if err := r.Confirm(ctx); err != nil {
		return obstacle.Obstacle{}, err
	}
	remaining, clustersErr := r.deleteClusters(ctx)
	services, err := r.ownServices(ctx, r.API.Live)
	for _, service := range services {
		remaining = remaining.Or(beingDeleted("Service", service.Name))
		err = errors.Join(err, child.Delete(ctx, &r.Context, child.ServiceNoun, service))
	}
	gateway, gatewayErr := r.deleteGatewayObjects(ctx)
	return remaining.Or(gateway), errors.Join(clustersErr, err, gatewayErr)
}

func (r *reconciliation) deleteClusters(ctx context.Context) (remaining obstacle.Obstacle, err error) {
	clusters, err := r.ownClusters(ctx, r.API.Live)
	for _, cluster := range clusters {
		remaining = remaining.Or(beingDeleted(rayv1.RayClusterKind, cluster.Name))
		err = errors.Join(err, child.Delete(ctx, &r.Context, clusterNoun, cluster))
	}
	return remaining, err
}

func (r *reconciliation) deleteGatewayObjects(ctx context.Context) (remaining obstacle.Obstacle, err error) {
	if !r.mayHaveGatewayObjects() {
		return remaining, nil
	}
	objects := &r.Memory.gateway
	r.readGatewayObjects(ctx)
	if !meta.IsNoMatchError(objects.err) {
		err = objects.err
	}
	if r.ownsRoute() {
		remaining = beingDeleted("HTTPRoute", objects.route.Name)
		err = errors.Join(err, child.Delete(ctx, &r.Context, routeNoun, objects.route))
	}
	if r.mayDeleteGateway(objects.own) {
		remaining = remaining.Or(beingDeleted("Gateway", objects.own.Name))
		err = errors.Join(err, child.Delete(ctx, &r.Context, gatewayNoun, objects.own))
	}
	return remaining, err
}

func beingDeleted(kind, name string) obstacle.Obstacle {
	return obstacle.Newf(rayv1.ReasonDeleting, "it is being deleted").Of(kind, name)
}
