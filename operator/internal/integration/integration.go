// Package integration keeps the objects through which a cluster or job uses other projects: batch
// schedulers, cert-manager, network policies and OpenShift. Disruption budgets are kept in the same way.
//
// The other projects' kinds are not cached. So an API that is absent costs nothing at start-up, one
// that is installed later is used at once, and other tenants' objects take no memory.
package integration

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
)

// Memory saves requests and repeated events. Nothing depends on it for safety.
type Memory struct {
	// settled holds the objects that were last found as wanted, by Go type and name.
	settled map[string]settlement
	// inDoubtUntil is the last moment at which a request that timed out may still take effect.
	inDoubtUntil time.Time
	// hasLooked is false until this process first keeps the owner's objects.
	hasLooked bool
	// certificates is the last thing announced about them.
	certificates reconciler.EventReason
	// expiring holds the end of each certificate that has been warned of.
	expiring map[string]metav1.Time
}

type settlement struct {
	wanted spechash.Hash
	at     time.Time
}

// doubtWhatWasInherited allows for a request that an earlier operator has left in flight, if one has seen the owner.
func (m *Memory) doubtWhatWasInherited(now time.Time, observedGeneration int64) {
	if !m.hasLooked && observedGeneration > 0 {
		m.inDoubtUntil = now.Add(apiwrite.MaxTimeInFlight)
	}
	m.hasLooked = true
}

// Cluster is a valid RayCluster and what a reconcile has seen of it.
type Cluster struct {
	*rayv1.RayCluster
	Pods []*corev1.Pod
	// Suspended means that the cluster wants no pod, and has none.
	Suspended bool
}

// lacksPods reports whether this reconcile may create a pod.
func (c Cluster) lacksPods() bool {
	live := map[string]int64{}
	for _, pod := range c.Pods {
		if pod.DeletionTimestamp == nil {
			live[pod.Labels[rayv1.NodeTypeLabel]+"/"+pod.Labels[rayv1.GroupLabel]]++
		}
	}
	lacks := live[string(rayv1.HeadNode)+"/"+rayv1.HeadGroupName] == 0
	for i := range c.Spec.WorkerGroupSpecs {
		group := &c.Spec.WorkerGroupSpecs[i]
		lacks = lacks ||
			live[string(rayv1.WorkerNode)+"/"+group.GroupName] < int64(group.DesiredReplicas())*int64(group.Hosts())
	}
	return lacks && !c.Suspended
}

// Outcome is the state of the objects after a reconcile.
type Outcome struct {
	// Missing is why something that pods need is not there. No pod may be created until it is.
	Missing obstacle.Obstacle
	// Unapplied is why some other object is not as the spec asks.
	Unapplied obstacle.Obstacle
}

// keeper reconciles the objects of one owner, once.
type keeper struct {
	*reconciler.Context
	memory *Memory
	// mayCreatePods means that a pod may be made next. Every object is then read again, since the pod depends on it.
	mayCreatePods bool
	// awaitsAdoption means that the object in hand works, but that giving it its owner was refused.
	awaitsAdoption bool

	Outcome
	errs []error
}

// KeepCluster goes on past a failure, so that one project's trouble hides no other's.
func KeepCluster(ctx context.Context, c *reconciler.Context, memory *Memory, cluster Cluster) (Outcome, error) {
	cfg := c.Config
	if cfg.BatchScheduler() == "" && !cfg.Routes && !cfg.Gates.RayClusterNetworkPolicy && !cluster.Spec.UsesTLS() {
		return Outcome{}, nil
	}
	memory.doubtWhatWasInherited(c.Now(), cluster.Status.ObservedGeneration)
	k := &keeper{Context: c, memory: memory, mayCreatePods: cluster.lacksPods()}
	k.keepGang(ctx, cluster)
	if cfg.Gates.RayClusterNetworkPolicy {
		k.keepPolicies(ctx, render.NetworkPolicies(cluster.RayCluster))
	}
	if cluster.Spec.UsesTLS() {
		k.keepCertificates(ctx, cluster)
	}
	if cfg.Routes {
		k.keepRoute(ctx, cluster.RayCluster)
	}
	return k.Outcome, errors.Join(k.errs...)
}

// note records a failure, if err is one. Callers set blocksPods only for an object that does not exist at all.
func (k *keeper) note(blocksPods bool, err error) {
	if err == nil {
		return
	}
	k.errs = append(k.errs, err)
	if ranOutOfTime(err) {
		k.memory.inDoubtUntil = k.Now().Add(apiwrite.MaxTimeInFlight)
	}
	found := obstacle.FromError(err)
	if blocksPods && k.mayCreatePods {
		// A conflict is no obstacle to report, yet the object is still not known to be there.
		k.Missing = k.Missing.Or(found).Or(obstacle.Starting)
	} else {
		k.Unapplied = k.Unapplied.Or(found)
	}
}

func ranOutOfTime(err error) bool {
	return apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || errors.Is(err, context.DeadlineExceeded)
}
