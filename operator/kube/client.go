// Package kube is the seam between the reconcilers and the Kubernetes API.
//
// It holds only the calls that reconcilers make, so that the simulator can model every one of them.
// Errors are those of k8s.io/apimachinery/pkg/api/errors; a kind that the cluster does not serve
// gives an error for which meta.IsNoMatchError is true.
package kube

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client is everything that a reconciler may ask of Kubernetes.
type Client struct {
	// Cache answers from the informers. It trails the API server, separately for each kind, and
	// holds only the objects that the kind's selector admits.
	Cache Reader
	// Live answers from the API server itself, at the price of a request.
	Live Reader
	Writer
}

// Reader reads objects.
type Reader interface {
	// Get fills into with a copy that the caller may change.
	Get(ctx context.Context, key client.ObjectKey, into client.Object) error
	// List fills into in no particular order. The items may share maps and slices with the cache,
	// so the caller must copy one before changing it. Of a RayJob that has finished, a cache may leave out the spec,
	// and the status but for its state.
	List(ctx context.Context, into client.ObjectList, scope Scope) error
}

// Scope selects the objects of one namespace that have one label value. A cache answers it from an
// index, so the label must be among the indexed labels of that kind.
type Scope struct {
	Namespace string
	Label     string
	Value     string
}

// Writer changes objects. Every method but Delete replaces obj with the server's answer when it
// succeeds. An error that is not a refusal, such as a timeout, leaves it open whether the write
// was applied.
type Writer interface {
	Create(ctx context.Context, obj client.Object) error
	// Update fails with a conflict unless obj has the current resource version.
	Update(ctx context.Context, obj client.Object) error
	// UpdateStatus is Update on the status subresource.
	UpdateStatus(ctx context.Context, obj client.Object) error
	// Patch applies a JSON merge patch. A patch that names metadata.resourceVersion fails with a
	// conflict unless that is the current one.
	Patch(ctx context.Context, obj client.Object, mergePatch []byte) error
	// Delete has obj's UID as its precondition, and leaves dependents to the garbage collector.
	Delete(ctx context.Context, obj client.Object) error
}
