// Package gcsstore keeps the clusters of one job or service from sharing the store of Ray's state. A new
// cluster would take the other's jobs and applications for its own, and the other's cleanup would erase both.
package gcsstore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/pass"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// recheck is needed because the other cluster may be a predecessor's, whose events wake nobody.
const recheck = 5 * time.Second

// Conflict says why a cluster that is yet to be made cannot run beside another.
func Conflict(wanted, other *rayv1.RayCluster) obstacle.Obstacle {
	if store := render.FixedStore(wanted); store != (render.Store{}) && store == render.FixedStore(other) {
		return obstacle.Newf(rayv1.ReasonSharedStorage, "a new cluster would share %s with RayCluster %s; "+
			"change it or leave it unset, or wait until that cluster has been deleted", store, other.Name)
	}
	return obstacle.Obstacle{}
}

// InUse looks at every cluster that was made under the subject's name, also those whose cleanup is still running.
func InUse(ctx context.Context, c *pass.Context, wanted *rayv1.RayCluster) (obstacle.Obstacle, error) {
	if render.FixedStore(wanted) == (render.Store{}) {
		return obstacle.Obstacle{}, nil
	}
	var list rayv1.RayClusterList
	if err := c.API.Live.List(ctx, &list, c.Scope(rayv1.OriginNameLabel, c.Subject.GetName())); err != nil {
		return obstacle.Obstacle{}, fmt.Errorf("listing earlier clusters: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b rayv1.RayCluster) int { return strings.Compare(a.Name, b.Name) })
	for i := range list.Items {
		if found := Conflict(wanted, &list.Items[i]); found.Exists() && list.Items[i].Name != wanted.Name {
			c.WakeIn(recheck)
			return found, nil
		}
	}
	return obstacle.Obstacle{}, nil
}
