package simulation

import (
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/script"
)

// longestDeletion is how long a restore waits for the originals to go.
const longestDeletion = 10 * time.Minute

func (r *run) orphan(obj client.Object) error {
	r.API.DeleteOrphaning(apiserver.User, obj)
	return nil
}

func (r *run) restore(ctx context.Context, step *scenario.Restore, find script.Finder) error {
	root, err := find.Object(ctx, step.Object)
	if err != nil {
		return err
	}
	if root.GetDeletionTimestamp() != nil {
		return errors.New("it is being deleted")
	}
	backup := r.Backup(root)
	if err := r.API.Delete(apiserver.User, root); err != nil {
		return err
	}
	isLeft := func(saved client.Object) bool {
		found := r.API.Lookup(kinds.Of(saved), client.ObjectKeyFromObject(saved))
		return found != nil && !isReissued(found, saved)
	}
	if !r.Until(ctx, longestDeletion, func() bool { return !slices.ContainsFunc(backup, isLeft) }) {
		return errors.New("the object, or something that it owned, has not gone")
	}
	reissued := slices.DeleteFunc(slices.Clone(backup), func(saved client.Object) bool {
		return r.API.Lookup(kinds.Of(saved), client.ObjectKeyFromObject(saved)) == nil
	})
	random := r.Kernel.Random("restore")
	for _, saved := range backup {
		if !slices.Contains(step.Without, scenario.KindName(kinds.Of(saved).Name)) {
			r.Kernel.RunUntil(random.Between(5*time.Millisecond, 500*time.Millisecond), nil)
			r.monitor.Disturbed()
			found := r.API.Lookup(kinds.Of(saved), client.ObjectKeyFromObject(saved))
			if found != nil && slices.Contains(reissued, saved) {
				if err := r.API.Delete(apiserver.User, found); err != nil {
					return err
				}
			}
			r.Restore(saved)
		}
	}
	return nil
}

// isReissued reports whether cert-manager has made a Secret anew while its cluster was going. Nothing would collect
// that, so the user who restores replaces it.
func isReissued(found, saved client.Object) bool {
	return kinds.Of(found) == kinds.Secret && found.GetUID() != saved.GetUID() && len(found.GetOwnerReferences()) == 0
}
