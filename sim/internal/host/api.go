package host

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/deploy"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

const (
	defaultAPILatency = 4 * time.Millisecond
	apiTimeout        = time.Minute
)

// chartRules is what the chart lets the operator do, by the setting that asks for it.
var chartRules = sync.OnceValue(func() map[string][]rbacv1.PolicyRule {
	rules, err := deploy.Rules()
	utilruntime.Must(err)
	return rules
})

// rulesFor returns the rules of a chart that was installed with an operator's settings.
func rulesFor(cfg *config.Config) []rbacv1.PolicyRule {
	rules := slices.Concat(chartRules()["always"], chartRules()[string(cfg.Scheduler)])
	for gate, on := range reflect.ValueOf(cfg.Gates).Fields() {
		if on.Bool() {
			rules = append(rules, chartRules()[gate.Name]...)
		}
	}
	return rules
}

func (h *Host) allowed(verb string, kind *kinds.Kind, subresource string) bool {
	return slices.ContainsFunc(h.rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.Verbs, verb) && slices.Contains(rule.APIGroups, kind.Group) &&
			slices.Contains(rule.Resources, kind.Resource.Resource+subresource)
	})
}

// apiClient is the operator's kube.Writer, and its kube.Reader of the API server itself.
type apiClient struct{ process *process }

func (c apiClient) server() *apiserver.Server { return c.process.host.world.API }

// request sends a call that needs an RBAC verb.
func (c apiClient) request(verb string, call Call, apply func() error, deliver func()) error {
	subresource := ""
	if call.Verb == scenario.UpdateStatus {
		subresource = "/status"
	}
	if !c.process.host.allowed(verb, call.Kind, subresource) {
		c.process.running.giveUp(Forbidden, fmt.Sprintf("the chart's rules do not let the operator %s %s%s", verb, call.Kind.Resource.Resource, subresource))
	}
	return c.process.send(request{
		Call: call, apply: apply, deliver: deliver,
		latency: c.process.host.world.Settings.APILatency.Or(defaultAPILatency), timeout: apiTimeout,
		refused: func() error {
			if !call.IsWrite() {
				return apierrors.NewTooManyRequests("the server is busy", 1)
			}
			return apierrors.NewForbidden(call.Kind.Resource.GroupResource(), call.Name, errors.New(`admission webhook "policy.example.com" denied the request`))
		},
		timedOut: func() error {
			return apierrors.NewTimeoutError("request did not complete within the allotted timeout", 0)
		},
	})
}

// exchange is request for a call whose answer replaces obj.
func (c apiClient) exchange(verb string, call Call, obj client.Object, apply func() (client.Object, error)) error {
	var answer client.Object
	return c.request(verb, call, func() (err error) {
		answer, err = apply()
		return err
	}, func() { kinds.CopyInto(obj, answer) })
}

func callOn(verb scenario.Verb, obj client.Object) Call {
	return Call{Verb: verb, Kind: apiserver.KindOf(obj), Name: obj.GetName(), Cluster: obj.GetLabels()[rayapi.ClusterLabel]}
}

func (c apiClient) Get(_ context.Context, key client.ObjectKey, into client.Object) error {
	call := Call{Verb: scenario.Read, Kind: apiserver.KindOf(into), Name: key.Name}
	return c.exchange("get", call, into, func() (client.Object, error) { return c.server().Get(call.Kind, key) })
}

func (c apiClient) List(ctx context.Context, into client.ObjectList, scope kube.Scope) error {
	call := Call{Verb: scenario.Read, Kind: apiserver.KindOfList(into), Name: scope.Value}
	return c.request("list", call, func() error { return apiserver.Client{Server: c.server()}.List(ctx, into, scope) }, nil)
}

func (c apiClient) Create(_ context.Context, obj client.Object) error {
	return c.exchange("create", callOn(scenario.Create, obj), obj, func() (client.Object, error) {
		return c.server().Create(apiserver.Operator, kinds.DeepCopy(obj))
	})
}

func (c apiClient) Update(_ context.Context, obj client.Object) error {
	return c.exchange("update", callOn(scenario.Update, obj), obj, func() (client.Object, error) {
		return c.server().Update(apiserver.Operator, kinds.DeepCopy(obj))
	})
}

func (c apiClient) UpdateStatus(_ context.Context, obj client.Object) error {
	return c.exchange("update", callOn(scenario.UpdateStatus, obj), obj, func() (client.Object, error) {
		// The server keeps only the status, so the spec need not be copied.
		sent, kind := kinds.ShallowCopy(obj), apiserver.KindOf(obj)
		if kind.HasSpec() {
			kind.Spec(sent).SetZero()
		}
		return c.server().UpdateStatus(apiserver.Operator, kinds.DeepCopy(sent))
	})
}

func (c apiClient) Patch(_ context.Context, obj client.Object, mergePatch []byte) error {
	call := callOn(scenario.Patch, obj)
	return c.exchange("patch", call, obj, func() (client.Object, error) {
		return c.server().Patch(apiserver.Operator, call.Kind, client.ObjectKeyFromObject(obj), mergePatch)
	})
}

func (c apiClient) Delete(_ context.Context, obj client.Object) error {
	return c.request("delete", callOn(scenario.Delete, obj), func() error { return c.server().Delete(apiserver.Operator, obj) }, nil)
}
