package invariant

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// auditConditions judges what kstatus and `kubectl wait` read of any kind. It is for an object at rest.
func auditConditions(v client.Object) *Unmet {
	conditions, _ := statusOf(v)
	status := claims{about: v}
	for _, condition := range conditions {
		if slices.Contains(awaitedConditions, rayv1.ConditionType(condition.Type)) {
			claim(&status, "the generation of the condition "+condition.Type, condition.ObservedGeneration, v.GetGeneration())
		}
	}
	claim(&status, "Stalled", isTrue(conditions, rayv1.ConditionStalled), needsAnEdit(conditions))
	if stalled := conditionOf(conditions, rayv1.ConditionStalled); stalled.Status != "" {
		claim(&status, "whether Stalled says why", stalled.Status == metav1.ConditionTrue && stalled.Message != "", true)
	}
	return status.untrue
}

// awaitedConditions are those that scripts wait for. kubectl ignores one that describes an earlier generation.
var awaitedConditions = []rayv1.ConditionType{
	rayv1.ConditionReady, rayv1.ConditionUpToDate, rayv1.ConditionServing, rayv1.ConditionRunning,
	rayv1.ConditionComplete, rayv1.ConditionFailed, rayv1.ConditionSuspended, rayv1.ConditionStalled,
	rayv1.ConditionSpecValid, rayv1.ConditionCleanedUp, rayv1.ConditionDriverStopped, rayv1.ConditionClusterSuspended,
	rayv1.ConditionHeadPodReady, rayv1.ConditionProvisioned, rayv1.ConditionUpgradeInProgress,
}

// needsAnEdit reports whether the other conditions give a cause that no waiting will mend.
func needsAnEdit(conditions []metav1.Condition) bool {
	lasting := []rayv1.Reason{
		rayv1.ReasonInvalidServeConfig, rayv1.ReasonProgressDeadlineExceeded, rayv1.ReasonAborted,
		rayv1.ReasonInitializingTimeout,
	}
	return conditionOf(conditions, rayv1.ConditionSpecValid).Status == metav1.ConditionFalse ||
		slices.Contains(lasting, rayv1.Reason(conditionOf(conditions, rayv1.ConditionUpToDate).Reason))
}
