package invariant

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file judges what a user steers a rollout with: the hold, the ceiling, the abort and the progress deadline.

// abort is the last one that a service's status has told of.
type abort struct {
	// kept is the cluster that went on serving, or nil if there was no abort.
	kept *cluster
	of   *rayv1.RayService
	at   time.Duration
}

func upgradeStrategyOf(v *rayv1.RayService) rayv1.RayServiceUpgradeStrategy {
	return ptr.Deref(v.Spec.UpgradeStrategy, rayv1.RayServiceUpgradeStrategy{})
}

func holds(v *rayv1.RayService) bool {
	return !ptr.Deref(upgradeStrategyOf(v).AutoPromotionEnabled, true)
}

func (m *Monitor) ceilingOf(v *rayv1.RayService) int32 {
	if !m.isIncremental(v) {
		return 100
	}
	return ptr.Deref(stepsOf(v).CanaryTrafficPercent, 100)
}

func isAborted(v *rayv1.RayService) bool {
	says := func(kind rayv1.ConditionType) bool {
		return conditionOf(v.Status.Conditions, kind).Reason == string(rayv1.ReasonAborted)
	}
	return says(rayv1.ConditionUpToDate) || says(rayv1.ConditionRollbackInProgress)
}

func isLate(v *rayv1.RayService) bool {
	return conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Reason == string(rayv1.ReasonProgressDeadlineExceeded)
}

// whyOutdated is the reason of a service's condition UpToDate. That of a late rollout names the cause in its message.
func whyOutdated(v *rayv1.RayService) rayv1.Reason {
	outdated := conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate)
	if !isLate(v) {
		return rayv1.Reason(outdated.Reason)
	}
	_, cause, _ := strings.Cut(outdated.Message, "; ")
	reason, _, _ := strings.Cut(cause, ":")
	return rayv1.Reason(reason)
}

// wasAborted reports whether the user has ever asked for the rollout to a cluster to be aborted, or let its deadline.
func wasAborted(s *service, c *cluster) bool {
	return s.was(c.born, func(v *rayv1.RayService) bool {
		isItsRollout := v.Status.PendingServiceStatus.RayClusterName == c.name()
		return v.Annotations[rayv1.AbortAnnotation] == c.name() ||
			isItsRollout && isLate(v) && s.was(c.born, abortsAtDeadline)
	})
}

func abortsAtDeadline(v *rayv1.RayService) bool { return upgradeStrategyOf(v).ProgressDeadlineAbort }

func wasPromoted(s *service, c *cluster) bool {
	isInherited := c.inherited && c.versions[0].Annotations["raykeeper.io/promoted"] == "true"
	return isInherited || c.original != nil && c.latest().Annotations["raykeeper.io/promoted"] == "true" ||
		s.was(0, func(v *rayv1.RayService) bool { return v.Annotations[rayv1.PromoteAnnotation] == c.name() })
}

// checkGuards judges a gain of traffic against the hold, the ceiling and the size of the cluster that loses it.
func (m *Monitor) checkGuards(s *service, to *cluster, before map[*cluster]int32, abandoned *cluster) {
	horizon := m.horizon()
	active := s.clusterNamed(s.latest().Status.ActiveServiceStatus.RayClusterName)
	isUpgrade := active != nil && before[active] > 0 && !to.isReplacement() && !s.was(horizon, isHeld) &&
		!s.was(horizon, func(v *rayv1.RayService) bool { return v.Status.ActiveServiceStatus.RayClusterName == to.name() })
	// A canary that serves takes everything from a cluster that has long been down.
	isRescue := before[to] > 0 && s.shares[to] == 100 && s.was(horizon, m.hasLongBeenDown)
	if !isUpgrade || isRescue {
		return
	}
	m.cover(GuardedRollout)
	switch {
	case !s.was(horizon, func(v *rayv1.RayService) bool { return !holds(v) }) && !wasPromoted(s, to):
		m.failf(GuardedRollout, "traffic of rayservice/%s moved to raycluster/%s, which nobody has promoted", s.name(),
			to.name())
	case !s.was(horizon, func(v *rayv1.RayService) bool { return s.shares[to] <= m.ceilingOf(v) }):
		m.failf(GuardedRollout, "raycluster/%s gets %d%% of the traffic, which is above the ceiling", to.name(), s.shares[to])
	case m.staysAborted(s):
		m.failf(GuardedRollout, "traffic of rayservice/%s moved to raycluster/%s after an abort", s.name(), to.name())
	case abandoned != nil && before[to] == 0 && to.hadTraffic == never:
		m.checkReplicasForTraffic(s, abandoned, to)
	}
}

func (m *Monitor) hasLongBeenDown(v *rayv1.RayService) bool {
	serving := conditionOf(v.Status.Conditions, rayv1.ConditionServing)
	return serving.Status == "False" && m.now() >= elapsed(serving.LastTransitionTime)+downAfter
}

// checkAbort wants a cause for a status that begins to say Aborted.
func (m *Monitor) checkAbort(s *service, old, obj *rayv1.RayService) {
	kept := s.clusterNamed(obj.Status.ActiveServiceStatus.RayClusterName)
	if !isAborted(obj) || kept == nil || isAborted(old) && s.abort.kept == kept {
		return
	}
	m.cover(GuardedRollout)
	wasAsked := s.was(0, func(v *rayv1.RayService) bool {
		return v.Annotations[rayv1.AbortAnnotation] != "" || isLate(v) && s.was(0, abortsAtDeadline)
	})
	if !wasAsked && !kept.inherited && kept.original == nil {
		m.failf(GuardedRollout, "rayservice/%s has aborted a rollout, which nobody asked for", obj.Name)
	}
	s.abort = abort{kept, obj, m.now()}
}

// staysAborted reports whether a service has had the aborted spec, and the cluster that it kept, ever since the abort.
func (m *Monitor) staysAborted(s *service) bool {
	last := s.abort
	if last.kept == nil || last.kept.deleted() || last.kept.leftByKubeRay || last.kept.lostItsRecords() {
		return false
	}
	return !s.was(last.at, func(v *rayv1.RayService) bool {
		isOtherSpec := !sameRevision(s.revisionOf(v), s.revisionOf(last.of)) ||
			v.Spec.ServeConfigV2 != last.of.Spec.ServeConfigV2
		return isOtherSpec && !isHeld(v) || wantsNoCluster(v) ||
			v.Status.ActiveServiceStatus.RayClusterName != last.kept.name()
	})
}

func sameRevision(a, b revision) bool { return a.growsInto(b) && b.growsInto(a) }

// lostItsRecords reports whether the user has ever removed the operator's annotations from a cluster. The last of them
// may not have been copied to its Secret by then.
func (c *cluster) lostItsRecords() bool {
	return c.was(0, func(v *rayv1.RayCluster) bool { return v.Annotations["raykeeper.io/applied-in-place"] == "" })
}

// checkAbortedSpec judges a cluster that the operator has made, or made anew.
func (m *Monitor) checkAbortedSpec(s *service, made *rayv1.RayCluster) {
	if m.staysAborted(s) && s.abort.kept.revisionOf(made).growsInto(s.revisionOf(s.abort.of)) {
		m.failf(GuardedRollout, "raycluster/%s is made from the spec whose rollout was aborted", made.Name)
	}
}

// checkRemake lets an aborted spec reach a cluster only if the queue has sent that to other nodes.
func (m *Monitor) checkRemake(c *cluster, old, obj *rayv1.RayCluster) {
	if flavorOf(&old.Spec) == flavorOf(&obj.Spec) {
		m.checkAbortedSpec(c.service, obj)
	}
}

// mayKeepActive reports whether a service at rest may keep a cluster that does not fit its spec.
func (m *Monitor) mayKeepActive(s *service) bool {
	v := s.latest()
	if ptr.Deref(upgradeStrategyOf(v).Type, "") == rayv1.ServiceUpgradeRecreate && s.configOf(v) == refused {
		return true
	}
	// An edit that is taken back before the operator has seen it leaves the abort in force.
	isAbortedSpec := s.abort.kept != nil && sameRevision(s.revisionOf(v), s.revisionOf(s.abort.of)) &&
		v.Spec.ServeConfigV2 == s.abort.of.Spec.ServeConfigV2
	return isAborted(v) && isAbortedSpec
}

// isPaused reports whether a rollout has gone as far as the user lets it.
func (m *Monitor) isPaused(s *service, pending *cluster) bool {
	v := s.latest()
	isPromoted := v.Annotations[rayv1.PromoteAnnotation] == pending.name() ||
		pending.was(0, func(c *rayv1.RayCluster) bool { return c.Annotations["raykeeper.io/promoted"] == "true" }) &&
			!pending.lostItsRecords()
	ceiling, share := m.ceilingOf(v), s.shares[pending]
	// Whole replicas may keep a canary that has no surge short of its ceiling.
	isAtCeiling := ceiling < 100 && share >= ceiling-max(ptr.Deref(stepsOf(v).MaxUnavailablePercent, 0)-1, 0)
	return !pending.isReplacement() && s.fits(pending, v) && share <= ceiling &&
		(holds(v) && !isPromoted || isAtCeiling)
}

// isUnwanted reports whether a pending cluster is to give its traffic back.
func (m *Monitor) isUnwanted(s *service, active, pending *cluster) bool {
	v := s.latest()
	if pending.isReplacement() {
		return isRollingBack(v)
	}
	mayBeAborted := wasAborted(s, pending) || active.original != nil || active.inherited
	return !s.fits(pending, v) || isRollingBack(v) && mayBeAborted
}

// checkRequests wants an abort to have been carried out.
func (m *Monitor) checkRequests(s *service, active, pending *cluster) *Unmet {
	v := s.latest()
	if active == nil || pending == nil || pending.isReplacement() || isRollingBack(v) || s.fits(active, v) || isHeld(v) {
		return nil
	}
	if v.Annotations[rayv1.AbortAnnotation] == pending.name() || isLate(v) && abortsAtDeadline(v) {
		return unmet(GuardedRollout, "rayservice/%s has not aborted its rollout to raycluster/%s", v.Name, pending.name())
	}
	return nil
}

func isPreview(target *corev1.Service) bool {
	return strings.HasSuffix(target.Name, "-preview-svc") && target.Labels[rayapi.ServeLabel] == ""
}

// checkPreview wants the preview Service to lead to the newest cluster, and from inside Kubernetes only.
func (m *Monitor) checkPreview(s *service, active, pending *cluster) *Unmet {
	v, newest := s.latest(), cmp.Or(pending, active)
	if !holds(v) || newest == nil {
		return nil
	}
	preview := apiserver.Find[*corev1.Service](m.API, rayapi.PreviewService(v))
	if preview == nil || preview.Spec.Selector[rayapi.ClusterLabel] != newest.name() ||
		preview.Spec.Selector[rayapi.ServeLabel] != "true" || preview.Spec.Type != corev1.ServiceTypeClusterIP {
		return unmet(EditsLand, "the preview Service of rayservice/%s does not lead to raycluster/%s", v.Name, newest.name())
	}
	return nil
}

func deadlineOf(v *rayv1.RayService) time.Duration {
	return seconds(ptr.Deref(upgradeStrategyOf(v).ProgressDeadlineSeconds, 0))
}

// checkDeadline wants no rollout called late before its deadline has passed since its last step or hold.
func (m *Monitor) checkDeadline(s *service, old, obj *rayv1.RayService) {
	if !isLate(obj) || isLate(old) {
		return
	}
	m.cover(TimersFire)
	name, deadline := obj.Status.PendingServiceStatus.RayClusterName, deadlineOf(obj)
	// Stored times are whole seconds.
	since := m.now() - deadline + 2*time.Second
	changedSince := func(v *rayv1.RayService) bool {
		step := ptr.Deref(v.Status.Rollout, rayv1.RolloutStatus{}).Step
		return v.Status.PendingServiceStatus.RayClusterName != name || step == rayv1.RolloutHolding ||
			!ptr.Equal(v.Status.PendingServiceStatus.TargetCapacity, obj.Status.PendingServiceStatus.TargetCapacity) ||
			ptr.Deref(v.Status.PendingServiceStatus.TrafficRoutedPercent, 0) != s.shares[s.clusterNamed(name)] &&
				m.routeOf(s) != nil && v.Status.PendingServiceStatus.TrafficRoutedPercent != nil
	}
	isCertain := m.interrupted < since &&
		!s.was(since, func(v *rayv1.RayService) bool { return v.Generation != obj.Generation })
	// The status that first describes a Serve config is no earlier than the clock's last start.
	hadOtherConfig := s.was(since, func(v *rayv1.RayService) bool {
		return v.Spec.ServeConfigV2 != obj.Spec.ServeConfigV2 && v.Status.ObservedGeneration == v.Generation
	})
	if deadline == 0 || hadOtherConfig || isCertain && s.was(since+patience, changedSince) {
		m.failf(TimersFire, "rayservice/%s says that its progress deadline has passed, before it has", obj.Name)
	}
}

// deadlineRuns reports whether a service has a rollout that may yet be found late.
func deadlineRuns(v *rayv1.RayService) bool {
	reason := rayv1.Reason(conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Reason)
	isPaused := slices.Contains([]rayv1.Reason{rayv1.ReasonAwaitingPromotion, rayv1.ReasonCanaryCeilingReached}, reason) ||
		ptr.Deref(v.Status.Rollout, rayv1.RolloutStatus{}).Step == rayv1.RolloutHolding
	return deadlineOf(v) > 0 && v.Status.PendingServiceStatus.RayClusterName != "" && !isPaused && !isLate(v) &&
		!isRollingBack(v) && !isHeld(v)
}

func (m *Monitor) awaitDeadline(s *service) *Unmet {
	if v := s.latest(); deadlineRuns(v) && deadlineOf(v) < longestTimerAwaited {
		return unmet(Pending, "the progress deadline of rayservice/%s", v.Name)
	}
	return nil
}

func (m *Monitor) lateDeadline(s *service, pending *cluster) *Unmet {
	v, f := s.latest(), m.familyOf(s.latest())
	if pending != nil && deadlineRuns(v) && m.isPast(max(m.lastActivity(f), m.started)+deadlineOf(v), f) {
		return unmet(TimersFire, "the progress deadline of rayservice/%s has passed without effect", v.Name)
	}
	return nil
}

// auditRollout holds status.rollout to the clusters and their traffic.
func (m *Monitor) auditRollout(s *service, active, pending *cluster, status *claims) {
	v := s.latest()
	if m.API.KubeRayCRDs || isHeld(v) || pending == nil && v.Status.PendingServiceStatus.RayClusterName != "" {
		return
	}
	says := ptr.Deref(v.Status.Rollout, rayv1.RolloutStatus{})
	if pending == nil {
		claim(status, "whether there is a rollout", v.Status.Rollout != nil, isAborted(v))
		return
	}
	if v.Status.Reason == rayv1.ReasonRestarting {
		return
	}
	claim(status, "rollout.pending.rayClusterName", says.Pending.RayClusterName, pending.name())
	claim(status, "rollout.reason", string(says.Reason), conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Reason)
	if active != nil && s.shares[active]+s.shares[pending] == 100 {
		claim(status, "rollout.pending.trafficPercent", says.Pending.TrafficPercent, s.shares[pending])
	}
}
