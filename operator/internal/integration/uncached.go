package integration

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
)

// trustFor is how long an object that was found as wanted is taken to have stayed so.
const trustFor = 5 * time.Minute

// unlessSettled calls reach, which gets an object into a wanted state and reports whether it could. These objects are
// in no cache, so each call costs a request. It is skipped if it has lately succeeded for the same state.
func unlessSettled[State any](k *keeper, obj client.Object, wanted State, reach func() bool) {
	key, hash := fmt.Sprintf("%T %s", obj, obj.GetName()), spechash.Transient(wanted)
	last := k.memory.settled[key]
	wasLatelyAsWanted := last.wanted == hash && k.Now().Before(last.at.Add(trustFor))
	// No watch tells of a late request that undoes what has been reached, so the object is looked at again after that.
	isDueAgain := last.at.Before(k.memory.inDoubtUntil) && k.Reached(k.memory.inDoubtUntil)
	if wasLatelyAsWanted && !isDueAgain && !k.mayCreatePods {
		return
	}
	delete(k.memory.settled, key)
	k.awaitsAdoption = false
	if !reach() || k.awaitsAdoption {
		return
	}
	if k.memory.settled == nil {
		k.memory.settled = map[string]settlement{}
	}
	k.memory.settled[key] = settlement{hash, k.Now()}
}

// ensure returns the owner's object of the wanted name, creating or adopting it if need be.
func ensure[T any, P child.Object[T]](ctx context.Context, k *keeper, noun child.Noun, wanted P) (P, error) {
	existing, err := child.FindLive[T, P](ctx, k.Context, wanted.GetName())
	if err == nil && existing == nil {
		existing, err = child.Create[T](ctx, k.Context, noun, wanted)
	}
	switch {
	case meta.IsNoMatchError(err):
		return nil, &obstacle.Error{
			Obstacle: obstacle.Newf(rayv1.ReasonDependencyMissing, "the cluster lacks an API that is needed: %v", err),
		}
	case err != nil:
		return nil, err
	}
	if err := child.Claim[T](ctx, k.Context, existing, wanted); err != nil {
		return nil, err
	}
	k.awaitsAdoption = k.awaitsAdoption || lacksOwner(existing, wanted)
	return existing, nil
}

func lacksOwner(existing, wanted client.Object) bool {
	return child.IsOwnerless(existing) && !child.IsOwnerless(wanted)
}

// findOwn returns the owner's object that is like the rendered one, or nil, also where its API is absent.
func findOwn[T any, P child.Object[T]](ctx context.Context, k *keeper, rendered P) (P, error) {
	existing, err := child.FindLive[T, P](ctx, k.Context, rendered.GetName())
	isForeign := existing != nil && !child.Belongs(existing, rendered)
	if isForeign || meta.IsNoMatchError(err) {
		return nil, nil
	}
	if existing != nil {
		err = child.Claim[T](ctx, k.Context, existing, rendered)
		k.awaitsAdoption = k.awaitsAdoption || lacksOwner(existing, rendered)
	}
	if err != nil {
		return nil, err
	}
	return existing, nil
}

// keep makes an object that pods need, and updates it if edit, which may be nil, reports a change.
func keep[T any, P child.Object[T]](
	ctx context.Context, k *keeper, noun child.Noun, wanted P, edit func(existing P) bool,
) {
	unlessSettled(k, wanted, wanted, func() bool {
		existing, err := ensure[T](ctx, k, noun, wanted)
		if err == nil && edit != nil && edit(existing) {
			err = child.Update[T](ctx, k.Context, noun, existing)
		}
		k.note(existing == nil, err)
		return err == nil
	})
}
