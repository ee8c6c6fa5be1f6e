package rayservice

import (
	"context"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayhead"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// sharedStorage says why a cluster that is yet to be made cannot run beside another. With one Redis namespace
// the new cluster would read the old one's state and look healthy, and the old one's cleanup would erase both.
func sharedStorage(wanted, other *rayv1.RayCluster) obstacle.Obstacle {
	if store := render.FixedStore(wanted); store != (render.Store{}) && store == render.FixedStore(other) {
		return obstacle.Newf(rayv1.ReasonSharedStorage, "a new cluster would share %s with RayCluster %s; "+
			"change it or leave it unset, or delete that cluster", store, other.Name)
	}
	return obstacle.Obstacle{}
}

// storageInUse also counts superseded clusters, and those whose cleanup is running.
func (p *servicePass) storageInUse(ctx context.Context, wanted *rayv1.RayCluster) (obstacle.Obstacle, error) {
	if render.FixedStore(wanted) == (render.Store{}) {
		return obstacle.Obstacle{}, nil
	}
	clusters, err := p.ownClusters(ctx, p.API.Live)
	for _, other := range clusters {
		if found := sharedStorage(wanted, other); found.Exists() && other.Name != wanted.Name {
			p.WakeIn(5 * rayhead.PollInterval)
			return found, nil
		}
	}
	return obstacle.Obstacle{}, err
}
