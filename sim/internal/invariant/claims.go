package invariant

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// This file has what holds of the status of every kind.

// claims keeps the first claim of an object's status that is not true.
type claims struct {
	about  client.Object
	untrue *Unmet
}

func claim[T comparable](c *claims, what string, says, truth T) {
	if says != truth && c.untrue == nil {
		c.untrue = unmet(StatusCatchesUp, "the status of %s gives %#v for %s, and the truth is %#v",
			describe(c.about), says, what, truth)
	}
}

func checkObserved(v client.Object, observed int64) *Unmet {
	if observed != v.GetGeneration() {
		return unmet(
			EditsLand,
			"the status of %s still describes generation %d, not %d",
			describe(v),
			observed,
			v.GetGeneration(),
		)
	}
	return nil
}

func describe(obj client.Object) string { return kinds.Of(obj).Name + "/" + obj.GetName() }

// statusOf returns the conditions of a ray.io object, and the other texts of its status.
func statusOf(obj client.Object) (conditions []metav1.Condition, messages []string) {
	switch obj := obj.(type) {
	case *rayv1.RayCluster:
		for _, group := range obj.Status.WorkerGroups {
			messages = append(messages, group.Message, group.LastFailure)
		}
		return obj.Status.Conditions, messages
	case *rayv1.RayJob:
		for _, attempt := range obj.Status.Attempts {
			messages = append(messages, attempt.Message)
		}
		return obj.Status.Conditions, append(messages, obj.Status.Message)
	case *rayv1.RayService:
		return obj.Status.Conditions, []string{obj.Status.Message}
	case *rayv1.RayCronJob:
		return obj.Status.Conditions, nil
	}
	return nil, nil
}

// checkStatusWrite wants the time of a condition to move exactly when its status does, and no secret to be shown.
func (m *Monitor) checkStatusWrite(old, obj client.Object) {
	before, _ := statusOf(old)
	conditions, messages := statusOf(obj)
	for _, condition := range conditions {
		messages = append(messages, condition.Message)
		was := conditionOf(before, rayv1.ConditionType(condition.Type))
		// A service's initializing timeout counts from the time of Ready, which therefore begins again.
		isResumed := was.Reason == string(rayv1.ReasonSuspendComplete)
		beginsAgain := isResumed || condition.Reason == string(rayv1.ReasonInitializing) && was.Reason != condition.Reason
		hasMoved := !was.LastTransitionTime.Equal(&condition.LastTransitionTime)
		keepsOldTime := !hasMoved && elapsed(was.LastTransitionTime) < m.horizon()-longestRetry
		if changes := was.Status != condition.Status; changes && keepsOldTime || !changes && hasMoved && !beginsAgain {
			m.failf(CoherentStatus, "the time of the condition %s of %s does not follow its status", condition.Type,
				describe(obj))
		}
	}
	for _, message := range messages {
		// This is how package fmt shows a verb that lacks its argument, or has one of the wrong type.
		if strings.Contains(message, "%!") {
			m.failf(CoherentStatus, "the status of %s has the garbled message %q", describe(obj), message)
		}
		m.checkDiscretion(obj, message)
	}
}

// shortestSecret keeps a value such as "true" from being found in any text.
const shortestSecret = 12

// secretValue is one value of the user's Secret of that name.
type secretValue struct{ name, value string }

// isStranger reports whether a job has had a cluster that does not use a Secret. Its entrypoint may print the value all
// the same, and the operator cannot know it for a secret.
func (m *Monitor) isStranger(about client.Object, secret string) bool {
	j := m.jobs.get(about.GetUID())
	return j != nil && slices.ContainsFunc(j.clusters, func(c *cluster) bool {
		spec := encode(&c.latest().Spec)
		return !strings.Contains(spec, `"name":"`+secret+`"`) && !strings.Contains(spec, `"secretName":"`+secret+`"`)
	})
}

// secretChanged remembers the values that the user keeps in Secrets.
func (m *Monitor) secretChanged(commit *apiserver.Commit, secret *corev1.Secret) {
	for _, value := range secret.Data {
		if commit.Actor == apiserver.User && len(value) >= shortestSecret {
			m.secrets = append(m.secrets, secretValue{secret.Name, strings.TrimSpace(string(value))})
		}
	}
}

func (m *Monitor) checkDiscretion(about client.Object, text string) {
	for _, secret := range m.secrets {
		if strings.Contains(text, secret.value) && !m.isStranger(about, secret.name) {
			m.failf(CoherentStatus, "the operator shows the value of a Secret on %s", describe(about))
		}
	}
}
