// Package rayhead finds a cluster's head, for the reconcilers that talk to Ray.
package rayhead

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// Pod returns a pod in the owner's namespace, or nil.
func Pod(ctx context.Context, c *reconciler.Context, from kube.Reader, name string) (*corev1.Pod, error) {
	if name == "" {
		return nil, nil
	}
	var pod corev1.Pod
	if err := from.Get(ctx, c.Key(name), &pod); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading pod %s: %w", name, err)
	}
	return &pod, nil
}

// Access remembers how to reach one cluster's dashboard. A user's own Secret is in no cache, and
// would otherwise cost a request for each poll.
type Access struct {
	cluster    types.UID
	generation int64
	headToken  podstate.TokenSource
	target     dashboard.Target
}

// Target returns the dashboard of a cluster, whose head may be nil. It names the head's own address if Ray is up in a
// pod that the head Service leaves out.
func (a *Access) Target(
	ctx context.Context, c *reconciler.Context, cluster *rayv1.RayCluster, head *corev1.Pod,
) (dashboard.Target, error) {
	at, err := a.behindService(ctx, c, cluster, head)
	isUpButUnready := podstate.RayIsUp(head) && !podstate.Ready(head) && head.Status.PodIP != ""
	if err == nil && isUpButUnready && !render.HeadService(c.Config, cluster).Spec.PublishNotReadyAddresses {
		at.Pod = head.Name
		at.Address = net.JoinHostPort(head.Status.PodIP, strconv.Itoa(int(render.ListeningDashboardPort(cluster))))
	}
	return at, err
}

func (a *Access) behindService(
	ctx context.Context, c *reconciler.Context, cluster *rayv1.RayCluster, head *corev1.Pod,
) (dashboard.Target, error) {
	service := cmp.Or(cluster.Status.Head.ServiceName, render.HeadServiceName(cluster))
	inSpec := tokenSourceInSpec(cluster)
	inHead := inSpec
	if head != nil {
		inHead = podstate.TokenSourceOf(head)
	}
	isSameCluster := a.cluster == cluster.UID && a.generation == cluster.Generation
	if isSameCluster && a.headToken == inHead && a.target.Service == service {
		return a.target, nil
	}
	address, exposed := render.DashboardAddress(c.Config, cluster)
	if !exposed {
		return dashboard.Target{}, obstacle.NoDashboardPort(cluster)
	}
	token, err := tokenFor(ctx, c, inHead, inSpec)
	if err != nil {
		return dashboard.Target{}, err
	}
	*a = Access{cluster.UID, cluster.Generation, inHead, dashboard.Target{
		Namespace: cluster.Namespace, Service: service, Address: address, Token: token, ReadTimeout: a.target.ReadTimeout,
	}}
	return a.target, nil
}

// The bounds of the timeout for a read. Each question about a job makes Ray read its whole table of drivers, so an old
// shared cluster is slow but sound.
const (
	secondReadTimeout  = 4 * time.Second
	longestReadTimeout = 16 * time.Second
)

// Note adapts the next call to the outcome of the last. It reads the token again if Ray has refused it, and waits
// twice as long if the time ran out. After the longest timeout it starts over, so that a dashboard that hangs does not
// hold a worker most of the time.
func (a *Access) Note(err error) {
	switch timeout := &a.target.ReadTimeout; {
	case errors.Is(err, dashboard.ErrUnauthorized):
		*a = Access{}
	case errors.Is(err, dashboard.ErrTimedOut) && *timeout >= longestReadTimeout:
		*timeout = 0
	case errors.Is(err, dashboard.ErrTimedOut):
		*timeout = max(2**timeout, secondReadTimeout)
	}
}
