package plugin

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/deploy"
	"github.com/raykeeper/raykeeper/operator/manager/configfile"
	"github.com/raykeeper/raykeeper/sim/preflight"
)

// account asks the API server what the operator may do. A review is answered, and not stored.
type account struct {
	api             client.Client
	namespace, name string
	answers         map[access]bool
	// failure is the first review that could not be made. Every right then counts as granted.
	failure error
}

// access has no namespace for all of them.
type access struct {
	preflight.Right
	namespace, name string
}

func (a *account) allows(ctx context.Context, wanted access) bool {
	if allowed, asked := a.answers[wanted]; asked || a.failure != nil {
		return allowed || !asked
	}
	if wanted.namespace != "" && a.allows(ctx, access{Right: wanted.Right, name: wanted.name}) {
		return true
	}
	resource, subresource, _ := strings.Cut(wanted.Resource, "/")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   "system:serviceaccount:" + a.namespace + ":" + a.name,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + a.namespace, "system:authenticated"},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: wanted.namespace, Verb: wanted.Verb, Group: wanted.Group, Resource: resource,
			Subresource: subresource, Name: wanted.name,
		},
	}}
	if a.failure = a.api.Create(ctx, review); a.failure != nil {
		return true
	}
	a.answers[wanted] = review.Status.Allowed
	return review.Status.Allowed
}

// neededLater is what the operator starts and works without, and what it then cannot do. KubeRay's chart lacks these.
// An object that needs one at the swap has a finding of its own.
func neededLater(right preflight.Right) string {
	switch {
	case right.Resource == "pods/log", right.Resource == "events" && right.Verb == "list":
		return "messages and diagnostics are shorter without it"
	case right.Resource == "poddisruptionbudgets":
		return "only podDisruptionBudget needs it"
	case right.Resource == "services/proxy" && right.Verb == "delete":
		return "only a job that is resumed with a fixed jobId needs it"
	case right.Resource == "pods/proxy" && right.Verb != "get":
		return "only a job whose head a sidecar keeps unready needs it"
	case right.Verb == "update" &&
		slices.Contains([]string{"serviceaccounts", "rolebindings", "podgroups"}, right.Resource):
		return "only adopting or resizing such an object needs it"
	case right.Group == "route.openshift.io", right.Group == "gateway.networking.k8s.io":
		return "only the objects that use this API need it"
	}
	return ""
}

// missingRights compares the account with the chart's rules for the operator's settings.
func (a *account) missingRights(ctx context.Context, install *configfile.Install) ([]preflight.Finding, error) {
	chart, err := deploy.Rules()
	if err != nil {
		return nil, err
	}
	rules := slices.Concat(chart["always"], chart[string(install.Config.Scheduler)])
	for gate, on := range reflect.ValueOf(install.Config.Gates).Fields() {
		if on.Bool() {
			rules = append(rules, chart[gate.Name]...)
		}
	}
	if install.UsesProxy {
		rules = append(rules, chart["useKubernetesProxy"]...)
	}
	if install.ShardLease != "" {
		rules = append(rules, chart["shard"]...)
	}
	var wanted []access
	namespaces := install.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		wanted = append(wanted, accessesOf(rules, namespace)...)
	}
	if install.Elects {
		// The events of an election are a courtesy.
		leases := slices.DeleteFunc(chart["leaderElection"], func(rule rbacv1.PolicyRule) bool {
			return rule.Resources[0] != "leases"
		})
		for i, rule := range leases {
			if install.ShardLease != "" && len(rule.ResourceNames) > 0 {
				leases[i].ResourceNames = append(leases[i].ResourceNames, install.ShardLease)
			}
		}
		wanted = append(wanted, accessesOf(leases, cmp.Or(install.LeaseNamespace, a.namespace))...)
	}
	var findings []preflight.Finding
	for _, one := range wanted {
		isUnused := strings.HasPrefix(one.Resource, "raycronjobs") && !install.Config.Gates.RayCronJob
		if isUnused || a.allows(ctx, one) {
			continue
		}
		finding := preflight.Finding{
			Effect: preflight.LacksRight, Target: one.String(), Detail: "in " + cmp.Or(one.namespace, "all namespaces"),
		}
		if later := neededLater(one.Right); later != "" {
			finding.Effect, finding.Detail = preflight.Reports, "is not granted "+finding.Detail+"; "+later
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func accessesOf(rules []rbacv1.PolicyRule, namespace string) []access {
	var all []access
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				right := preflight.Right{Verb: verb, Group: rule.APIGroups[0], Resource: resource}
				all = append(all, access{right, namespace, strings.Join(rule.ResourceNames, "")})
			}
		}
	}
	return all
}
