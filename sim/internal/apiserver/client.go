package apiserver

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// Client is a kube.Reader and a kube.Writer whose requests take no time.
type Client struct {
	Server *Server
	Actor  Actor
}

// Get implements kube.Reader.
func (c Client) Get(_ context.Context, key client.ObjectKey, into client.Object) error {
	return answer(into)(c.Server.Get(KindOf(into), key))
}

// List implements kube.Reader.
func (c Client) List(_ context.Context, into client.ObjectList, scope kube.Scope) error {
	kind := KindOfList(into)
	if err := c.Server.serves(kind); err != nil {
		return err
	}
	if scope.Namespace == "" || scope.Label == "" {
		panic(fmt.Sprintf("a list of %s needs a namespace and a label, and has %+v", kind.Resource.Resource, scope))
	}
	kinds.Fill(into, c.Server.Objects(kind).Labelled(scope.Namespace, scope.Label, scope.Value))
	return nil
}

// KindOfList is KindOf for a list.
func KindOfList(list client.ObjectList) *kinds.Kind {
	kind := kinds.OfList(list)
	if kind == nil {
		panic(fmt.Sprintf("the simulated API server does not model %T", list))
	}
	return kind
}

// Create implements kube.Writer.
func (c Client) Create(_ context.Context, obj client.Object) error {
	return answer(obj)(c.Server.Create(c.Actor, kinds.DeepCopy(obj)))
}

// Update implements kube.Writer.
func (c Client) Update(_ context.Context, obj client.Object) error {
	return answer(obj)(c.Server.Update(c.Actor, kinds.DeepCopy(obj)))
}

// UpdateStatus implements kube.Writer.
func (c Client) UpdateStatus(_ context.Context, obj client.Object) error {
	return answer(obj)(c.Server.UpdateStatus(c.Actor, kinds.DeepCopy(obj)))
}

// Patch implements kube.Writer.
func (c Client) Patch(_ context.Context, obj client.Object, mergePatch []byte) error {
	return answer(obj)(c.Server.Patch(c.Actor, KindOf(obj), client.ObjectKeyFromObject(obj), mergePatch))
}

// Delete implements kube.Writer.
func (c Client) Delete(_ context.Context, obj client.Object) error {
	return c.Server.Delete(c.Actor, obj)
}

// answer returns a function that copies the result of a successful request into obj.
func answer(obj client.Object) func(client.Object, error) error {
	return func(stored client.Object, err error) error {
		if err == nil {
			kinds.CopyInto(obj, stored)
		}
		return err
	}
}
