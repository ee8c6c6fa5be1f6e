package manager

import (
	"github.com/benbjohnson/clock"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/raykeeper/raykeeper/operator"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
	"github.com/raykeeper/raykeeper/operator/manager/internal/shard"
)

// newControllers returns the controllers, each behind a gate if the operator is a shard.
func newControllers(
	mgr manager.Manager, caches *informers.Set, leading leadership, seams operator.Seams, s *settings.Settings,
) ([]operator.Controller, error) {
	if s.Shard.Name == "" {
		return operator.Controllers(s.Operator, seams), nil
	}
	config := rest.CopyConfig(mgr.GetConfig())
	config.Timeout = requestTimeout
	config.Wrap(leading.term.GuardTransport)
	api, err := client.New(config, client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return nil, err
	}
	part := &shard.Shard{
		Kinds: operator.Caches(s.Operator), Caches: caches, API: api, Era: leading.era, Clock: clock.New(),
		Events: seams.Events,
	}
	seams.Client = part.Client(seams.Client)
	seams.Pods = newPods(seams.Client, seams.Clock, config.QPS)
	controllers := operator.Controllers(s.Operator, seams)
	for i, controller := range controllers {
		controllers[i] = part.Gate(controller)
	}
	return controllers, nil
}
