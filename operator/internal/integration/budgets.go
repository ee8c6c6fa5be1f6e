package integration

import (
	"context"
	"errors"
	"slices"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

const budgetNoun child.Noun = "PodDisruptionBudget"

// Budgets are a cluster's PodDisruptionBudgets. They are not cached, because KubeRay's role cannot watch them. So that
// one which is no longer asked for can be found, each is named in the status before it is created.
type Budgets struct {
	Asked []*policyv1.PodDisruptionBudget
	// Recorded are the names in the stored status.
	Recorded []string
	// Withdrawn means that the cluster should have none, whatever it asks for.
	Withdrawn bool
}

// Keep returns the names for the status. A budget that cannot be made holds up no pod.
func (b Budgets) Keep(
	ctx context.Context, c *reconciler.Context, memory *Memory, cluster *rayv1.RayCluster,
) (names []string, _ Outcome, _ error) {
	memory.doubtWhatWasInherited(c.Now(), cluster.Status.ObservedGeneration)
	k, unwanted := &keeper{Context: c, memory: memory}, slices.Clone(b.Recorded)
	for _, budget := range b.Asked {
		if b.Withdrawn {
			// A restore brings budgets back without the status that names them.
			unwanted = append(unwanted, budget.Name)
			continue
		}
		names, unwanted = append(names, budget.Name), slices.DeleteFunc(unwanted, func(name string) bool {
			return name == budget.Name
		})
		if slices.Contains(b.Recorded, budget.Name) {
			k.keepBudget(ctx, budget)
		}
	}
	slices.Sort(unwanted)
	for _, name := range slices.Compact(unwanted) {
		if !k.removeBudget(ctx, render.EmptyDisruptionBudget(cluster, name)) {
			names = append(names, name)
		}
	}
	// KubeRay's role has no right to budgets. The status says so, and a quick retry would change nothing.
	if slices.ContainsFunc(k.errs, lacksRight) {
		k.RequeueAfter(trustFor)
	}
	return names, k.Outcome, errors.Join(slices.DeleteFunc(k.errs, lacksRight)...)
}

// lacksRight tells a refusal by RBAC from one by a quota or a webhook, which may soon pass.
func lacksRight(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot get resource")
}

func (k *keeper) keepBudget(ctx context.Context, wanted *policyv1.PodDisruptionBudget) {
	keep(ctx, k, budgetNoun, wanted, func(existing *policyv1.PodDisruptionBudget) bool {
		isAsWanted := equality.Semantic.DeepEqual(&existing.Spec, &wanted.Spec)
		existing.Spec = *wanted.Spec.DeepCopy()
		return !isAsWanted
	})
	// No watch tells of a budget that somebody deletes.
	k.RequeueAfter(trustFor)
}

// removeBudget reports whether the budget has gone. An operator that may not read budgets has made none.
func (k *keeper) removeBudget(ctx context.Context, budget *policyv1.PodDisruptionBudget) bool {
	isGone := true
	unlessSettled(k, budget, "absent", func() bool {
		existing, err := findOwn(ctx, k, budget)
		if existing != nil {
			err = child.Delete(ctx, k.Context, budgetNoun, existing)
		} else if apierrors.IsForbidden(err) {
			err = nil
		}
		k.note(false, err)
		isGone = err == nil
		return isGone
	})
	return isGone
}
