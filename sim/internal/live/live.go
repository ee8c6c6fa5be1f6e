// Package live replays scenarios on a real cluster, against whichever operator runs there.
//
// It reaches pods only through the API server, so it also works from outside the cluster's network.
package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/script"
	"github.com/raykeeper/raykeeper/sim/internal/timeline"
)

const (
	pollInterval = 500 * time.Millisecond
	// patience bounds each wait that a scenario does not bound itself.
	patience = 3 * time.Minute
	// connectTimeout makes a kubeconfig of a cluster that is gone a quick error.
	connectTimeout = 10 * time.Second
)

// Cluster is a Kubernetes cluster that has the ray.io CRDs.
type Cluster struct {
	// NodeCommand is the program that acts on nodes. Without one, no scenario that strikes a node can be played.
	NodeCommand string
	// StepsOnly leaves the invariants out, which an operator other than Raykeeper does not promise.
	StepsOnly bool

	config *rest.Config
	api    client.Client
	core   kubernetes.Interface
}

// Connect reaches the current context of a kubeconfig file. Scenarios stop the operator and kill
// pods, so no other source of credentials is ever tried.
func Connect(ctx context.Context, kubeconfig string) (*Cluster, error) {
	if kubeconfig == "" {
		return nil, errors.New("no kubeconfig file was named")
	}
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, "", &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("%s names no cluster", kubeconfig)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", kubeconfig, err)
	}
	config.QPS, config.UserAgent = -1, "simrun"
	c := &Cluster{config: config}
	if c.core, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	err = c.core.Discovery().RESTClient().Get().AbsPath("apis", rayv1.GroupVersion.String()).Timeout(connectTimeout).Do(
		ctx).Error()
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%s does not serve %s: install the operator first", config.Host, rayv1.GroupVersion)
	} else if err != nil {
		return nil, fmt.Errorf("reaching %s: %w", config.Host, err)
	}
	c.api, err = client.New(config, client.Options{Scheme: operator.NewScheme()})
	return c, err
}

// NodeNeeds are the settings and steps that a real cluster offers through a node command.
var NodeNeeds = []string{"world.nodes", "drainNode", "loseNode", "partitionNode", "reclaimNode", "heal"}

// Unsupported lists what a scenario needs and a real cluster does not offer.
func (c *Cluster) Unsupported(s *scenario.Scenario) []string {
	found := s.SimulatorOnly()
	if c.NodeCommand != "" {
		found = slices.DeleteFunc(found, func(need string) bool { return slices.Contains(NodeNeeds, need) })
	}
	for _, step := range s.Steps {
		if step.KillContainer != nil && step.KillContainer.ExitCode != nil {
			found = append(found, "killContainer.exitCode")
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Result is the outcome of a run.
type Result struct {
	// Err is nil if every step and invariant held, and the namespace could be removed.
	Err     error
	Elapsed time.Duration
	// Counts has the last value read of each counter that the scenario checks.
	Counts map[scenario.Counter]int
}

// Run plays a scenario in a new namespace, which it removes afterwards even if ctx has ended. It
// passes the timeline to tell as it happens, one line at a time.
func (c *Cluster) Run(ctx context.Context, s *scenario.Scenario, tell func(timeline.Entry)) Result {
	if err := c.checkNodes(ctx, s.World.Nodes); err != nil {
		return Result{Err: err}
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "simrun-"}}
	if err := c.api.Create(ctx, namespace); err != nil {
		return Result{Err: fmt.Errorf("creating a namespace: %w", err)}
	}
	h := newHost(c, namespace.Name, tell)
	err := h.play(ctx, s)
	result := Result{Elapsed: time.Since(h.story.start), Counts: maps.Clone(h.counts)}

	ctx = context.WithoutCancel(ctx)
	// Finalizers need the operator, so it has to be back before the namespace can go.
	result.Err = errors.Join(err, h.StartOperator(ctx, scenario.StartOperator{}), c.remove(ctx, namespace),
		h.nodes.restore(ctx))
	return result
}

func (h *host) play(ctx context.Context, s *scenario.Scenario) error {
	ctx, cancel := context.WithCancel(ctx)
	defer h.background.Wait()
	defer cancel()
	// Pods are refused until the namespace has its default account.
	err := eventually(ctx, "the namespace's default ServiceAccount", func(ctx context.Context) error {
		return h.api.Get(ctx, client.ObjectKey{Name: "default"}, &corev1.ServiceAccount{})
	})
	if err != nil {
		return err
	}
	if err := h.watch(ctx); err != nil {
		return err
	}
	cfg, err := s.Operator.Config()
	if err != nil {
		return err
	}
	h.followRay(ctx)
	if err := errors.Join(script.Play(ctx, h, s), h.nodes.heal()); err != nil || h.cluster.StepsOnly {
		return err
	}
	return h.judge(ctx, cfg)
}

func (c *Cluster) remove(ctx context.Context, namespace *corev1.Namespace) error {
	if err := errors.Join(c.api.Delete(ctx, namespace), c.empty(ctx, namespace.Name)); err != nil {
		return fmt.Errorf("removing the namespace %s: %w", namespace.Name, err)
	}
	return eventually(ctx, "the removal of the namespace "+namespace.Name, func(ctx context.Context) error {
		if err := c.api.Get(ctx, client.ObjectKeyFromObject(namespace), namespace); err != nil {
			return client.IgnoreNotFound(err)
		}
		for _, condition := range namespace.Status.Conditions {
			if condition.Status == corev1.ConditionTrue {
				return errors.New(condition.Message)
			}
		}
		return errors.New("it is still there")
	})
}

// empty deletes what is slow to go, ahead of the namespace controller. That controller sleeps for half of the
// pods' grace period whenever it finds one left, and again whenever it finds a finalizer.
func (c *Cluster) empty(ctx context.Context, namespace string) error {
	within := client.InNamespace(namespace)
	return errors.Join(
		c.api.DeleteAllOf(ctx, &corev1.Pod{}, within, client.GracePeriodSeconds(1)),
		c.api.DeleteAllOf(ctx, &rayv1.RayJob{}, within),
		c.api.DeleteAllOf(ctx, &rayv1.RayService{}, within),
		c.api.DeleteAllOf(ctx, &rayv1.RayCluster{}, within),
	)
}

// eventually repeats try until it succeeds, and otherwise gives its last error.
func eventually(ctx context.Context, what string, try func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		err := try(ctx)
		if last == nil || ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, last)
	}
	return nil
}
