// Package child reads and writes the objects, other than pods, that a reconciler makes.
// Their names are fixed or stored beforehand, so every create can be repeated.
package child

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/internal/overlay"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// Object is a pointer to a Kubernetes object of type T.
type Object[T any] interface {
	*T
	client.Object
	DeepCopy() *T
}

// Find returns the newest known version of an object, or nil if neither the cache nor a recent
// request has shown it. That is no proof that it does not exist.
func Find[T any, P Object[T]](ctx context.Context, c *reconciler.Context, name string) (P, error) {
	return find[T, P](ctx, c, c.API.Cache, name)
}

// Peek is Find for a caller that does not change the object, which may share its maps and slices with the cache.
func Peek[T any, P Object[T]](ctx context.Context, c *reconciler.Context, name string) (P, error) {
	return find[T, P](ctx, c, kube.Uncopied(c.API.Cache), name)
}

func find[T any, P Object[T]](ctx context.Context, c *reconciler.Context, cache kube.Reader, name string) (P, error) {
	cached, err := get[T, P](ctx, cache, c.Key(name))
	if err != nil {
		return nil, err
	}
	var inCache client.Object
	if cached != nil {
		inCache = cached
	}
	newest, recheckAt := c.Children.Recent.Get(keyOf(c, cached, name), inCache)

	switch {
	case recheckAt.IsZero():
		return cached, nil
	case c.Reached(recheckAt):
		return findUncached[T, P](ctx, c, name)
	default:
		return newest.(P).DeepCopy(), nil
	}
}

// FindLive returns an object from the API server, or nil if it does not exist.
func FindLive[T any, P Object[T]](ctx context.Context, c *reconciler.Context, name string) (P, error) {
	live, err := get[T, P](ctx, c.API.Live, c.Key(name))
	if err != nil {
		return nil, err
	}
	if live == nil {
		c.Children.Recent.Drop(keyOf(c, live, name))
		return nil, nil
	}
	remember[T](c, live)
	return live, nil
}

// FindSurely is Find, except that nil means that the object does not exist.
func FindSurely[T any, P Object[T]](ctx context.Context, c *reconciler.Context, name string) (P, error) {
	if found, err := Find[T, P](ctx, c, name); found != nil || err != nil {
		return found, err
	}
	return findUncached[T, P](ctx, c, name)
}

// findUncached is FindLive for an object that the cache has yet to show.
func findUncached[T any, P Object[T]](ctx context.Context, c *reconciler.Context, name string) (P, error) {
	found, err := FindLive[T, P](ctx, c, name)
	if found != nil {
		recheckLater(c, found)
	}
	return found, err
}

// recheckLater asks for another look at a child that the cache has yet to show. If the child is deleted while the
// watch is broken, no event tells of either change. See scenarios/services/cluster-comes-and-goes-unseen.yaml.
func recheckLater(c *reconciler.Context, obj client.Object) {
	if metav1.IsControlledBy(obj, c.Owner) {
		c.RequeueAfter(overlay.Patience)
	}
}

func get[T any, P Object[T]](ctx context.Context, from kube.Reader, key client.ObjectKey) (P, error) {
	obj := P(new(T))
	if err := from.Get(ctx, key, obj); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", kindOf(obj), key.Name, err)
	}
	return obj, nil
}

func remember[T any, P Object[T]](c *reconciler.Context, obj P) {
	c.Children.Recent.Put(keyOf(c, obj, obj.GetName()), P(obj.DeepCopy()), c.Now())
}

// keyOf uses only the type of example, which may be a nil pointer.
func keyOf(c *reconciler.Context, example client.Object, name string) reconciler.ChildKey {
	return reconciler.ChildKey{Owner: c.Owner.GetUID(), Kind: kindOf(example), Name: name}
}

func kindOf(obj client.Object) string {
	return reflect.TypeOf(obj).Elem().Name()
}
