package status

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/internal/history"
	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Cause is something that holds an object up, or that ended it.
type Cause struct {
	Reason  rayv1.Reason `json:"reason"`
	Message string       `json:"message"`
	Since   time.Time    `json:"since,omitzero"`
	// Advice says what to do.
	Advice string `json:"advice"`

	weight weight
}

// The reasons that no status can give.
const (
	notReconciled    rayv1.Reason = "NotReconciled"
	managedElsewhere rayv1.Reason = "ManagedElsewhere"
	idle             rayv1.Reason = "Idle"
	specWarning      rayv1.Reason = "SpecWarning"
)

func (c Cause) isStuck(now time.Time) bool {
	return c.weight == needsHelp || c.weight == passes && !c.Since.IsZero() && now.Sub(c.Since) >= patience
}

func (c Cause) keepsCluster() bool {
	return slices.Contains([]rayv1.Reason{
		rayv1.ReasonClusterKept, rayv1.ReasonNoDeletionRuleMatch, rayv1.ReasonAwaitingTTL, idle,
	}, c.Reason)
}

func find(conditions []metav1.Condition, of rayv1.ConditionType) *metav1.Condition {
	return meta.FindStatusCondition(conditions, string(of))
}

// unmet returns a cause for each of the conditions that is False.
func unmet(conditions []metav1.Condition, types ...rayv1.ConditionType) []Cause {
	var causes []Cause
	for _, of := range types {
		if found := find(conditions, of); found != nil && found.Status == metav1.ConditionFalse {
			causes = append(causes, causeIn(found))
		}
	}
	return causes
}

func causeIn(condition *metav1.Condition) Cause {
	return Cause{
		Reason: rayv1.Reason(condition.Reason), Message: condition.Message, Since: condition.LastTransitionTime.Time,
	}
}

func (s *Snapshot) causesOf(obj client.Object) []Cause {
	own := slices.Concat(s.unattended(obj), reported(obj))
	var below []Cause
	if job, isJob := obj.(*rayv1.RayJob); !isJob || !job.Status.JobDeploymentStatus.Final() {
		below = s.causesBelow(obj)
	}
	if s.Unused[obj.GetName()] && s.idleGPUs(obj) > 0 {
		below = append(below, Cause{Reason: idle, Message: "Ray has no job, driver or Serve application"})
	}
	causes := []Cause{}
	for i, cause := range slices.Concat(own, below) {
		cause = s.completed(obj, cause)
		isRepeat := slices.ContainsFunc(causes, func(other Cause) bool { return other.Reason == cause.Reason })
		// An ordinary step of a pod adds nothing to what the status says.
		if isMinor := i >= len(own) && cause.weight == passes && len(causes) > 0; !isRepeat && !isMinor {
			causes = append(causes, cause)
		}
	}
	// A status may trail its pods, or be KubeRay's.
	at := slices.IndexFunc(causes, func(c Cause) bool { return c.weight == needsHelp })
	if at > 0 && causes[0].weight == passes {
		causes[0], causes[at] = causes[at], causes[0]
	}
	// The warning may explain what is wrong, but by itself it makes no working object stuck.
	if warning := find(conditionsOf(obj), rayv1.ConditionSpecWarning); warning != nil && len(causes) > 0 {
		cause := causeIn(warning)
		cause.Reason = specWarning
		causes = append(causes, s.completed(obj, cause))
	}
	return causes
}

func conditionsOf(obj client.Object) []metav1.Condition {
	switch obj := obj.(type) {
	case *rayv1.RayJob:
		return obj.Status.Conditions
	case *rayv1.RayService:
		return obj.Status.Conditions
	case *rayv1.RayCluster:
		return obj.Status.Conditions
	case *rayv1.RayCronJob:
		return obj.Status.Conditions
	}
	return nil
}

// shardOf points at the label, since no shard may select it.
func shardOf(obj client.Object) string {
	if shard, isLabelled := obj.GetLabels()[rayv1.ShardLabel]; isLabelled {
		return ", so perhaps no shard selects " + rayv1.ShardLabel + "=" + shard
	}
	return ""
}

// unattended finds an object on which no operator acts.
func (s *Snapshot) unattended(obj client.Object) []Cause {
	const grace = 30 * time.Second
	var managedBy *string
	var observed int64
	var hasStatus bool
	switch obj := obj.(type) {
	case *rayv1.RayJob:
		managedBy, observed = obj.Spec.ManagedBy, obj.Status.ObservedGeneration
		hasStatus = obj.Status.JobDeploymentStatus != ""
	case *rayv1.RayService:
		managedBy, observed, hasStatus = obj.Spec.ManagedBy, obj.Status.ObservedGeneration, len(obj.Status.Conditions) > 0
	case *rayv1.RayCluster:
		managedBy, observed, hasStatus = obj.Spec.ManagedBy, obj.Status.ObservedGeneration, len(obj.Status.Conditions) > 0
	case *rayv1.RayCronJob:
		observed, hasStatus = obj.Status.ObservedGeneration, obj.Status.LastScheduleTime != nil
	}
	created := obj.GetCreationTimestamp().Time
	switch {
	case !rayv1.IsOperatorManaged(managedBy):
		return []Cause{{Reason: managedElsewhere, Message: "spec.managedBy is " + *managedBy}}
	case obj.GetDeletionTimestamp() != nil:
		return []Cause{{
			Reason: rayv1.ReasonDeleting, Since: obj.GetDeletionTimestamp().Time,
			Message: "it waits for the finalizers " + strings.Join(obj.GetFinalizers(), ", "),
		}}
	case observed == 0 && !hasStatus && s.Now.Sub(created) >= grace:
		return []Cause{{Reason: notReconciled, Message: "no operator has written a status" + shardOf(obj), Since: created}}
	case observed > 0 && observed < obj.GetGeneration():
		return []Cause{{Reason: notReconciled, Message: "no operator has seen the last edit, so the rest may be out of date"}}
	}
	return nil
}

// reported returns what an object's own status says.
func reported(obj client.Object) []Cause {
	switch obj := obj.(type) {
	case *rayv1.RayJob:
		return reportedByJob(&obj.Status)
	case *rayv1.RayService:
		return reportedByService(&obj.Status)
	case *rayv1.RayCluster:
		conditions := obj.Status.Conditions
		causes := unmet(conditions, rayv1.ConditionSpecValid, rayv1.ConditionReady, rayv1.ConditionUpToDate,
			rayv1.ConditionStandbyHead)
		if find(conditions, rayv1.ConditionReady) != nil {
			return causes
		}
		// A suspended cluster has no condition Ready, and neither has one of KubeRay's.
		for _, of := range []rayv1.ConditionType{rayv1.ConditionSuspended, rayv1.ConditionReplicaFailure} {
			if found := find(conditions, of); found != nil && found.Status == metav1.ConditionTrue {
				if causes = append(causes, causeIn(found)); of == rayv1.ConditionReplicaFailure {
					causes[len(causes)-1].Reason = rayv1.ReasonCreateRefused
				}
			}
		}
		return causes
	case *rayv1.RayCronJob:
		causes := unmet(obj.Status.Conditions, rayv1.ConditionSpecValid)
		if ready := find(obj.Status.Conditions, rayv1.ConditionReady); ready != nil &&
			ready.Reason != string(rayv1.ReasonScheduled) {
			causes = append(causes, causeIn(ready))
		}
		return causes
	}
	return nil
}

func reportedByJob(status *rayv1.RayJobStatus) []Cause {
	causes := unmet(status.Conditions, rayv1.ConditionSpecValid)
	if status.JobDeploymentStatus != rayv1.JobDeploymentComplete {
		causes = append(causes, unmet(status.Conditions, rayv1.ConditionRunning)...)
	}
	if len(causes) == 0 && status.Reason != "" {
		causes = []Cause{{Reason: rayv1.Reason(status.Reason), Message: status.Message}}
	}
	return append(causes, unmet(status.Conditions, rayv1.ConditionDriverStopped, rayv1.ConditionCleanedUp)...)
}

func reportedByService(status *rayv1.RayServiceStatus) []Cause {
	inConditions := unmet(status.Conditions, rayv1.ConditionSpecValid, rayv1.ConditionServing, rayv1.ConditionUpToDate)
	if status.Reason == "" || status.Reason == rayv1.ReasonServing {
		return inConditions
	}
	first := Cause{Reason: status.Reason, Message: status.Message}
	if at := slices.IndexFunc(inConditions, func(c Cause) bool { return c.Reason == first.Reason }); at >= 0 {
		first.Since = inConditions[at].Since
	}
	if rollout := status.Rollout; rollout != nil && rollout.Reason == first.Reason {
		first.Since = rollout.Since.Time
	}
	return append([]Cause{first}, inConditions...)
}

// causesBelow returns what an object's clusters, applications and pods show.
func (s *Snapshot) causesBelow(obj client.Object) []Cause {
	var causes []Cause
	service, isService := obj.(*rayv1.RayService)
	for _, cluster := range s.clustersOf(obj) {
		if isService {
			role, applications := roleIn(service, cluster.Name)
			if role == "superseded" {
				continue
			}
			causes = append(causes, causesInServe(applications)...)
		}
		if history.Ref(cluster) != history.Ref(obj) {
			for _, cause := range reported(cluster) {
				cause.Message = "RayCluster " + cluster.Name + ": " + cause.Message
				causes = append(causes, cause)
			}
		}
		causes = append(causes, causesInPods(s.podsOf(cluster))...)
	}
	if isService && service.Status.NumServeEndpoints > 0 {
		// A worker without a replica is never ready, and is in nobody's way.
		causes = slices.DeleteFunc(causes, func(cause Cause) bool { return cause.Reason == rayv1.ReasonPodNotReady })
	}
	// A submitter that has failed is followed by another.
	return append(causes, causesInPods(slices.DeleteFunc(s.submittersOf(obj), func(pod *corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodPending
	}))...)
}

func causesInServe(applications map[string]rayv1.ApplicationStatus) []Cause {
	var causes []Cause
	for _, node := range applicationNodes(applications) {
		reason := map[rayv1.ApplicationState]rayv1.Reason{
			rayv1.ApplicationDeployFailed: rayv1.ReasonDeployFailed,
			rayv1.ApplicationUnhealthy:    rayv1.ReasonApplicationUnhealthy,
		}[rayv1.ApplicationState(node.State)]
		if reason != "" {
			causes = append(causes, Cause{Reason: reason, Message: node.Name + ": " + node.Detail})
		}
	}
	return causes
}

func causesInPods(pods []*corev1.Pod) []Cause {
	var causes []Cause
	for _, pod := range pods {
		reason, message := operator.ExplainPod(pod)
		isLeaving := reason == rayv1.ReasonPodTerminating || pod.Status.Phase == corev1.PodSucceeded
		if reason != "" && !isLeaving {
			causes = append(causes, Cause{Reason: reason, Message: message})
		}
	}
	return causes
}

var sinceInMessage = regexp.MustCompile(` \(since (\d{4}-[\d-]+T[\d:]+Z)\)`)

// completed adds the advice, with the names that it needs. The time in a message is more exact than a condition's,
// which does not change with the reason.
func (s *Snapshot) completed(obj client.Object, cause Cause) Cause {
	if match := sinceInMessage.FindStringSubmatch(cause.Message); match != nil {
		if since, err := time.Parse(time.RFC3339, match[1]); err == nil {
			cause.Since, cause.Message = since, strings.Replace(cause.Message, match[0], "", 1)
		}
	}
	cluster, head := "CLUSTER", "HEAD"
	for _, candidate := range s.clustersOf(obj) {
		// Of several, it is the one that the message names, or else the newest.
		cluster, head = candidate.Name, cmp.Or(candidate.Status.Head.PodName, "HEAD")
		if strings.Contains(cause.Message, cluster) {
			break
		}
	}
	// Some advice deletes the pod or its node, so neither is ever guessed.
	pod := "POD"
	if match := podInMessage.FindStringSubmatch(cause.Message); match != nil {
		pod = match[1]
	}
	node := cmp.Or(s.indexed().nodes[pod], "NODE")
	advice := adviceFor(obj, cause.Reason)
	cause.weight, cause.Advice = advice.weight, strings.NewReplacer(
		"{kubectl}", "kubectl -n "+obj.GetNamespace(),
		"{plugin}", "kubectl raykeeper -n "+obj.GetNamespace(),
		"{object}", history.Ref(obj), "{name}", obj.GetName(), "{cluster}", cluster, "{head}", head, "{pod}", pod,
		"{node}", node, "{container}", containerIn(cause.Message),
	).Replace(advice.text)
	return cause
}

var (
	podInMessage       = regexp.MustCompile(`\bpod ([a-z0-9][a-z0-9.-]*):`)
	containerInMessage = regexp.MustCompile(`\bcontainer ([a-z0-9-]+) `)
)

// containerIn returns the option of `kubectl logs` for the container that a message names.
func containerIn(message string) string {
	if match := containerInMessage.FindStringSubmatch(message); match != nil {
		return fmt.Sprint("-c ", match[1])
	}
	return "--all-containers"
}
