package invariant

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds each field of a RayService's status to what the API reference says of it.

// auditService is for a service to which nothing has happened for a while, whatever is wrong in the world.
func (m *Monitor) auditService(s *service) *Unmet {
	v := s.latest()
	status := claims{about: v}
	if found := checkObserved(v, v.Status.ObservedGeneration); found != nil {
		// An ignored edit of a queue's has a more telling description.
		return cmp.Or(m.checkQueuedService(s), found)
	}
	if found := checkValidity(m, &s.history, v.Status.Conditions); found != nil {
		return found
	}
	if m.wasRefusedLately() {
		return nil
	}
	has := func(condition rayv1.ConditionType) bool { return isTrue(v.Status.Conditions, condition) }
	if wantsNoCluster(v) {
		claim(
			&status,
			"Ready",
			has(rayv1.ConditionReady) || has(rayv1.ConditionServing) || v.Status.ServiceStatus != "",
			false,
		)
		claim(
			&status,
			"its clusters",
			v.Status.ActiveServiceStatus.RayClusterName+v.Status.PendingServiceStatus.RayClusterName,
			"",
		)
		return cmp.Or(status.untrue, m.checkNothingIsKept(s))
	}
	if isOnceInvalid(m, &s.history) {
		return nil
	}
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	pending := s.clusterNamed(v.Status.PendingServiceStatus.RayClusterName)
	claim(&status, "Suspended", has(rayv1.ConditionSuspended), false)
	claim(&status, "Ready", has(rayv1.ConditionReady), v.Status.NumServeEndpoints > 0)
	claim(
		&status,
		"whether serviceStatus is Running",
		v.Status.ServiceStatus == rayv1.ServiceRunning,
		has(rayv1.ConditionReady),
	)
	hasBoth := v.Status.ActiveServiceStatus.RayClusterName != "" && v.Status.PendingServiceStatus.RayClusterName != ""
	claim(&status, "UpgradeInProgress", has(rayv1.ConditionUpgradeInProgress), hasBoth)
	// The traffic of a pending cluster that was deleted is taken back too, and until then the status names that cluster.
	isShifting := pending != nil && s.shares[pending] > 0 && m.upgrades(v)
	if isShifting || v.Status.PendingServiceStatus.RayClusterName == "" {
		claim(&status, "RollbackInProgress", has(rayv1.ConditionRollbackInProgress),
			pending != nil && active != nil && m.isUnwanted(s, active, pending))
	}
	if hasBoth {
		claim(&status, "UpToDate", has(rayv1.ConditionUpToDate), false)
	}
	if newest := cmp.Or(pending, active); newest != nil && m.isPolled(newest) && m.isRefusalKnown(s, newest) {
		claim(&status, "the reason of UpToDate", whyOutdated(v), rayv1.ReasonInvalidServeConfig)
	}
	m.auditRollout(s, active, pending, &status)
	m.auditServeCluster(s, active, &v.Status.ActiveServiceStatus, &status)
	m.auditServeCluster(s, pending, &v.Status.PendingServiceStatus, &status)
	if active != nil && m.isPolled(active) {
		m.auditServing(s, active, &status)
	}
	isEditedInPlace := active != nil && pending == nil && s.fits(active, v) && !s.hasOutlivedKubeRaysWord(active)
	if status.untrue == nil && isEditedInPlace && !isHeld(v) {
		status.untrue = m.checkInPlace(s, active)
	}
	return cmp.Or(status.untrue, m.checkServiceIsFresh(s))
}

// isRefusalKnown reports whether a cluster has been offered a Serve config that Ray refuses.
func (m *Monitor) isRefusalKnown(s *service, c *cluster) bool {
	v := s.latest()
	return s.configOf(v) == refused && s.fits(c, v) && !isHeld(v) && !isAborted(v) && !c.leftByKubeRay &&
		!m.isIncremental(v)
}

// isPolled reports whether the operator can be expected to know what Ray says on a cluster.
func (m *Monitor) isPolled(c *cluster) bool {
	return len(c.heads((*pod).ready)) == 1 && m.Ray.Head(c.latest().UID).Answers() && !m.isRaySlow(m.familyOf(c.latest()))
}

func (m *Monitor) auditServeCluster(s *service, c *cluster, says *rayv1.ServeClusterStatus, status *claims) {
	if c == nil {
		return
	}
	of := " of " + c.name()
	claim(status, "rayClusterStatus.head"+of, says.RayClusterStatus.Head, c.latest().Status.Head)
	if m.isIncremental(s.latest()) && m.routeOf(s) != nil && !s.deleted() {
		claim(status, "trafficRoutedPercent"+of, ptr.Deref(says.TrafficRoutedPercent, 0), s.shares[c])
	}
	if !m.isPolled(c) {
		return
	}
	session := m.Ray.Head(c.latest().UID).Session
	claim(status, "the number of applications"+of, len(says.Applications), len(session.Apps()))
	for _, app := range session.Apps() {
		claim(status, "application "+app.Config.Name+of, says.Applications[app.Config.Name].Status, app.Status)
	}
	if m.isIncremental(s.latest()) && len(session.Apps()) > 0 && says.TargetCapacity != nil {
		claim(status, "targetCapacity"+of, float64(*says.TargetCapacity), session.Capacity())
	}
}

// auditServing wants Serving to speak of every application, and to put one that has failed before one that is starting.
func (m *Monitor) auditServing(s *service, active *cluster, status *claims) {
	apps := m.Ray.Head(active.latest().UID).Session.Apps()
	serving := conditionOf(s.latest().Status.Conditions, rayv1.ConditionServing)
	isAny := func(states ...rayv1.ApplicationState) bool {
		return slices.ContainsFunc(apps, func(app *ray.App) bool { return slices.Contains(states, app.Status) })
	}
	if len(apps) == 0 || isAny(rayv1.ApplicationDeployFailed, rayv1.ApplicationUnhealthy, rayv1.ApplicationDeploying) {
		claim(status, "Serving", serving.Status == "True", false)
	}
	if isAny(rayv1.ApplicationDeployFailed) && !isAny(rayv1.ApplicationUnhealthy) {
		claim(status, "the reason of Serving", rayv1.Reason(serving.Reason), rayv1.ReasonDeployFailed)
		claim(status, "UpToDate", isTrue(s.latest().Status.Conditions, rayv1.ConditionUpToDate), false)
	}
}

// checkNothingIsKept is for a service that is suspended or has timed out.
func (m *Monitor) checkNothingIsKept(s *service) *Unmet {
	v := s.latest()
	isSuspended := isTrue(v.Status.Conditions, rayv1.ConditionSuspended)
	hasCluster := slices.ContainsFunc(s.clusters, func(c *cluster) bool { return !c.gone })
	switch {
	case v.Spec.Suspend && !hasCluster && !isSuspended:
		return unmet(EditsLand, "rayservice/%s has no cluster left, and does not say that it is suspended", v.Name)
	case isSuspended && (hasCluster || m.routeOf(s) != nil || m.keepsOwnGateway(s)):
		return unmet(NoLeaks, "rayservice/%s says it is suspended, and still has a cluster, a route or a Gateway", v.Name)
	case isSuspended:
		return m.checkServiceIsFresh(s)
	}
	return nil
}

// droppedBeforeTakeover reports whether the user took an entry out of the spec before the operator first saw a cluster
// of KubeRay's. Nothing then tells that entry from one that a queue manager has given the cluster.
func (s *service) droppedBeforeTakeover(c *cluster, group string, entry any) bool {
	return c.leftByKubeRay && slices.ContainsFunc(s.versions, func(v *rayv1.RayService) bool {
		isUnseen := v.Generation >= s.leftByKubeRay && conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Status == ""
		return isUnseen && !hasEntry(entriesOf(&v.Spec.RayClusterSpec, group), entry)
	})
}

// checkInPlace wants the lists that need no new cluster to be as in the spec, beside what others have added.
func (m *Monitor) checkInPlace(s *service, active *cluster) *Unmet {
	v, live := s.latest(), &active.latest().Spec
	for _, name := range append([]string{""}, groupNames(&v.Spec.RayClusterSpec)...) {
		has, wanted := entriesOf(live, name), entriesOf(&v.Spec.RayClusterSpec, name)
		isLacking := func(entry any) bool { return !hasEntry(has, entry) }
		isLeftOver := func(entry any) bool {
			return !hasEntry(wanted, entry) && s.was(active.born, func(earlier *rayv1.RayService) bool {
				return hasEntry(entriesOf(&earlier.Spec.RayClusterSpec, name), entry)
			}) && !m.exempt(EntryOfUnknownOrigin, s.droppedBeforeTakeover(active, name, entry))
		}
		hasItsBudget := equality.Semantic.DeepEqual(budgetOf(live, name), budgetOf(&v.Spec.RayClusterSpec, name))
		if hasItsBudget && !slices.ContainsFunc(wanted, isLacking) && !slices.ContainsFunc(has, isLeftOver) {
			continue
		}
		if !m.exempt(ClusterEditedByHand, len(active.usersEdits) > 0) && !m.exempt(HeldByTakeover, s.isAsKubeRayLeftIt()) {
			return unmet(
				EditsLand,
				"the tolerations, gates or budgets of rayservice/%s have not reached raycluster/%s",
				v.Name,
				active.name(),
			)
		}
	}
	return nil
}

func groupNames(spec *rayv1.RayClusterSpec) (names []string) {
	for i := range spec.WorkerGroupSpecs {
		names = append(names, spec.WorkerGroupSpecs[i].GroupName)
	}
	return names
}

// budgetOf returns the disruption budget that a group asks for, or for "" the head.
func budgetOf(spec *rayv1.RayClusterSpec, name string) *rayv1.DisruptionBudget {
	if name == "" {
		return spec.HeadGroupSpec.PodDisruptionBudget
	}
	return ptr.Deref(groupOf(spec, name), rayv1.WorkerGroupSpec{}).PodDisruptionBudget
}

// entriesOf lists the tolerations and gates of a group, or for "" of the head.
func entriesOf(spec *rayv1.RayClusterSpec, name string) (entries []any) {
	pod := &spec.HeadGroupSpec.Template.Spec
	if group := groupOf(spec, name); group != nil {
		pod = &group.Template.Spec
		for _, gate := range group.ScaleStrategy.ScaleGate {
			entries = append(entries, gate)
		}
	} else if name != "" {
		return nil
	}
	for _, toleration := range pod.Tolerations {
		entries = append(entries, toleration)
	}
	for _, gate := range pod.SchedulingGates {
		entries = append(entries, gate)
	}
	return entries
}

func hasEntry(entries []any, wanted any) bool {
	return slices.ContainsFunc(entries, func(entry any) bool { return equality.Semantic.DeepEqual(entry, wanted) })
}

// takesRequests reports whether a pod is one that a serve Service selects.
func takesRequests(p *pod) bool { return p.ready() && p.Labels[rayapi.ServeLabel] == "true" }

// isSelected reports whether one of a service's serve Services, under whichever name, leads to a cluster.
func (m *Monitor) isSelected(s *service, c *cluster) bool {
	return slices.ContainsFunc(apiserver.All[*corev1.Service](m.API), func(target *corev1.Service) bool {
		selector := target.Spec.Selector
		return m.services.ownerOf(target) == s && selector[rayapi.ServeLabel] != "" && !isPreview(target) &&
			selector[rayapi.ClusterLabel] == c.name()
	})
}
