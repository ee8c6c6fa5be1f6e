package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/raykeeper/raykeeper/operator"
	"github.com/raykeeper/raykeeper/operator/manager/internal/admit"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
	"github.com/raykeeper/raykeeper/operator/manager/internal/nodeevents"
	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
	"github.com/raykeeper/raykeeper/operator/manager/internal/shard"
)

// shutdownTimeout leaves time to release the Lease within a pod's grace period, which KubeRay's manifest sets to 10 s.
const shutdownTimeout = 8 * time.Second

func run(ctx context.Context, s *settings.Settings) error {
	api, ownNamespace, err := connect(s)
	if err != nil {
		return err
	}
	if err := discover(ctx, api, s); err != nil {
		return err
	}
	mgr, leading, err := newManager(api, s, ownNamespace)
	if err != nil {
		return err
	}
	caches, err := informers.New(ctx, informers.Options{
		Config: api, HTTP: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(),
		Namespaces: s.Namespaces, ClusterResync: s.ClusterResync,
	}, shard.Narrow(operator.Caches(s.Operator), s.Shard.Selector))
	if err != nil {
		return err
	}
	seams, err := newSeams(mgr, caches, leading.term, s.UseProxy)
	if err != nil {
		return err
	}
	// A standby serves the webhooks too, and may record their events.
	ofWebhooks := seams
	seams.Events = leading.term.GuardEvents(seams.Events)
	controllers, err := newControllers(mgr, caches, leading, seams, s)
	if err != nil {
		return err
	}
	for _, cache := range caches.Runnables() {
		if err := mgr.Add(cache); err != nil {
			return err
		}
	}
	err = errors.Join(
		addCRDCheck(mgr),
		addCollectorPacing(mgr, caches),
		addControllers(mgr, caches, controllers),
		addUndecodable(mgr, caches, seams),
		addMetrics(mgr, caches, s),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("caches", func(*http.Request) error { return caches.Synced() }),
	)
	if s.NodeEvents.Enabled {
		err = errors.Join(err, nodeevents.Add(mgr, caches, s.NodeEvents.Filter))
	}
	if s.Operator.Webhooks {
		admit.Register(mgr.GetWebhookServer(), mgr.GetScheme(), &s.Operator, s.Shard.Selector, ofWebhooks)
		err = errors.Join(err, mgr.AddReadyzCheck("webhooks", mgr.GetWebhookServer().StartedChecker()))
	}
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// connect returns how to reach the API server, and the namespace of the pod or of the kubeconfig's context.
func connect(s *settings.Settings) (*rest.Config, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = s.Kubeconfig
	source := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil)
	api, err := source.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("found no cluster: run in a pod that has a service account token, or pass --kubeconfig")
	} else if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	namespace, _, err := source.Namespace()
	if err != nil {
		return nil, "", fmt.Errorf("finding the operator's namespace: %w", err)
	}
	api.QPS, api.Burst = float32(s.QPS), s.Burst
	// The part before the slash becomes the field manager, which GitOps tools are told to ignore by name.
	api.UserAgent = "kuberay-operator/" + s.Operator.Version
	return api, namespace, nil
}

func managerOptions(s *settings.Settings) manager.Options {
	return manager.Options{
		Scheme:                  operator.NewScheme(),
		Metrics:                 metricsserver.Options{BindAddress: s.MetricsAddress},
		HealthProbeBindAddress:  s.ProbeAddress,
		WebhookServer:           webhook.NewServer(webhook.Options{Port: s.Webhooks.Port, CertDir: s.Webhooks.CertDir}),
		GracefulShutdownTimeout: new(shutdownTimeout),
	}
}
