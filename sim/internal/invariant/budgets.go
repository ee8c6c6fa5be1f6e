package invariant

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// checkBudgets wants a cluster to have the disruption budgets that it asks for, and none once it is suspended or its
// job has ended.
func (m *Monitor) checkBudgets(c *cluster) *Unmet {
	v := c.latest()
	var wanted, has []string
	want := func(asked *rayv1.DisruptionBudget, nodeType, group string, pods int) {
		// A cluster that its job has orphaned stands alone, and may be selected by another.
		jobHasEnded := c.job != nil && len(v.OwnerReferences) > 0 && isFinal(c.job.latest().Status.JobDeploymentStatus)
		if asked != nil && !jobHasEnded && !isSuspended(&v.Spec) {
			least := leastAvailable(asked, pods)
			wanted = append(wanted, fmt.Sprint(v.Name, " ", nodeType, " ", group, ": ", least, " AlwaysAllow"))
		}
	}
	want(v.Spec.HeadGroupSpec.PodDisruptionBudget, "head", "headgroup", 1)
	for _, group := range v.Spec.WorkerGroupSpecs {
		replicas, hosts := target(&v.Spec, group.GroupName)
		want(group.PodDisruptionBudget, "worker", group.GroupName, replicas*hosts)
	}
	for _, budget := range apiserver.All[*policyv1.PodDisruptionBudget](m.API) {
		if m.clusters.ownerOf(budget) == c {
			labels := budget.Spec.Selector.MatchLabels
			has = append(has, fmt.Sprint(labels[rayapi.ClusterLabel], " ", labels[rayapi.NodeTypeLabel], " ",
				labels[rayapi.GroupLabel], ": ", budget.Spec.MinAvailable, " ",
				ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "")))
		}
	}
	if len(wanted)+len(has) > 0 {
		m.cover(Budgets)
	}
	slices.Sort(wanted)
	if slices.Sort(has); !slices.Equal(has, wanted) && !m.exempt(UnwatchedChild, m.awaitsBudget(c)) {
		return unmet(Budgets, "raycluster/%s has the disruption budgets %q, and should have %q", v.Name, has, wanted)
	}
	return nil
}

// budgetRecheck is how often the operator looks at a cluster's budgets, which it does not watch.
const budgetRecheck = 5 * time.Minute

// budgetChanged notes a deletion that the operator does not see: its user's, or one of its own that arrives late.
func (m *Monitor) budgetChanged(commit *apiserver.Commit) {
	mayBeUnseen := commit.Actor == apiserver.User || m.struck > m.now()-time.Minute
	if c := m.clusters.ownerOf(commit.Object()); c != nil && commit.Deletes() && mayBeUnseen {
		c.budgetDue = m.now() + budgetRecheck
	}
}

func (m *Monitor) awaitsBudget(c *cluster) bool {
	return c.budgetDue > 0 && m.now() < c.budgetDue+patience
}

func leastAvailable(asked *rayv1.DisruptionBudget, pods int) int {
	text := asked.MaxUnavailable.String()
	if asked.MinAvailable != nil {
		text = asked.MinAvailable.String()
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	amount, _ := strconv.Atoi(digits)
	if isPercent {
		amount = (amount*pods + 99) / 100
	}
	if asked.MinAvailable == nil {
		return max(pods-amount, 0)
	}
	return amount
}
