// Package script plays a scenario's steps against a host: the simulator, or a real cluster.
package script

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// ErrNoTarget means that what a step acts on is not there at that moment.
var ErrNoTarget = errors.New("nothing to act on")

// Host is a cluster on which steps are played. Everything happens in one namespace of its choosing.
type Host interface {
	Objects
	Processes

	// Begin announces a step.
	Begin(step *scenario.Step)
	// Until lets time pass until holds reports true, or for limit, and reports which. It asks at
	// once, and then whenever something may have changed.
	Until(ctx context.Context, limit time.Duration, holds func() bool) bool
	// Count reads a counter.
	Count(ctx context.Context, counter scenario.Counter) (int, error)
}

// Objects is a user's access to the API server. Errors are those of the API.
type Objects interface {
	// Get returns an object that the caller must not change.
	Get(ctx context.Context, kind *kinds.Kind, name string) (client.Object, error)
	// Pods returns the pods with one label value, which the caller must not change.
	Pods(ctx context.Context, label, value string) ([]*corev1.Pod, error)
	// Create takes a copy of a manifest, which may be unstructured, and sets its namespace.
	Create(ctx context.Context, obj client.Object) error
	// Update takes a changed copy of what Get returned.
	Update(ctx context.Context, obj client.Object) error
	// Delete leaves dependents to the garbage collector. Force allows a pod no grace period.
	Delete(ctx context.Context, obj client.Object, force bool) error
}

// Processes is what a user can do beside the API.
type Processes interface {
	// KillContainer ends a running container at once. It returns ErrNoTarget if it is not running.
	KillContainer(ctx context.Context, pod *corev1.Pod, container string, exitCode int32) error
	// StopOperator and StartOperator return when it is done, and do nothing if it already is.
	StopOperator(ctx context.Context) error
	StartOperator(ctx context.Context, start scenario.StartOperator) error

	// SubmitJob and StopJob go straight to the dashboard of a head pod.
	SubmitJob(ctx context.Context, head *corev1.Pod, id, entrypoint string) error
	StopJob(ctx context.Context, head *corev1.Pod, id string) error

	// Request sends one GET the way that the service's clients would. Any answer but 200 is an error.
	Request(ctx context.Context, to *rayv1.RayService, path string) (body string, err error)
	// StartTraffic starts a client, whose requests the counters count. StopTraffic stops every client.
	StartTraffic(ctx context.Context, to *rayv1.RayService, path string, perSecond int) error
	StopTraffic(ctx context.Context) error
}

// Simulator is a host that can also carry out the steps that no real cluster offers.
type Simulator interface {
	Host
	Inject(ctx context.Context, fault *scenario.Fault, find Finder) error
}
