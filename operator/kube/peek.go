package kube

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Peeker is a cache that can spare a reader the deep copy, which is most of the cost of a reconcile that does nothing.
type Peeker interface {
	// Peek is Get, except that into may share maps and slices with the cache.
	Peek(ctx context.Context, key client.ObjectKey, into client.Object) error
}

// Uncopied returns a Reader of a cache for a caller that changes nothing which it has read.
func Uncopied(cache Reader) Reader {
	return uncopied{cache}
}

type uncopied struct{ Reader }

func (u uncopied) Get(ctx context.Context, key client.ObjectKey, into client.Object) error {
	if peeker, canPeek := u.Reader.(Peeker); canPeek {
		return peeker.Peek(ctx, key, into)
	}
	return u.Reader.Get(ctx, key, into)
}
