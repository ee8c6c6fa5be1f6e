package invariant

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

func (m *Monitor) checkService(s *service) *Unmet {
	v := s.latest()
	if s.deleted() || !isManaged(v.Spec.ManagedBy) {
		return nil
	}
	status := &v.Status
	if found := m.auditService(s); found != nil {
		return found
	}
	active := s.clusterNamed(status.ActiveServiceStatus.RayClusterName)
	pending := s.clusterNamed(status.PendingServiceStatus.RayClusterName)
	for _, c := range s.clusters {
		awaitsSuccessor := s.shares[c] > 0 && active == nil && !wantsNoCluster(v)
		if c.deleted() || c == active || c == pending || awaitsSuccessor {
			continue
		}
		m.cover(NoLeaks)
		due := max(c.hadTraffic, m.healed) + seconds(ptr.Deref(v.Spec.RayClusterDeletionDelaySeconds, 60))
		if due < m.healed+longestTimerAwaited {
			return unmet(NoLeaks, "rayservice/%s has left raycluster/%s behind", v.Name, c.name())
		}
	}
	switch suspended := isTrue(status.Conditions, rayv1.ConditionSuspended); {
	case suspended != v.Spec.Suspend:
		return unmet(EditsLand, "rayservice/%s has suspend: %t, and Suspended=%t", v.Name, v.Spec.Suspend, suspended)
	case suspended || hasTimedOut(v) || isOnceInvalid(m, &s.history):
		return nil
	}
	timeout := m.awaitTimer(initializingDeadline(v), func() *Unmet {
		return unmet(TimersFire, "the initializing timeout of rayservice/%s has passed without effect", v.Name)
	})
	return firstOf(m.checkRollout(s, active, pending), m.checkEndpoints(s, active, pending),
		m.checkGateway(s, active, pending), timeout, m.awaitNextStep(s, pending), m.awaitDeadline(s), m.awaitScaling(s),
		m.checkPreview(s, active, pending), m.checkRequests(s, active, pending))
}

// awaitNextStep keeps the pause between two steps of traffic from passing for rest. The pending cluster may be nil.
func (m *Monitor) awaitNextStep(s *service, pending *cluster) *Unmet {
	interval := seconds(ptr.Deref(stepsOf(s.latest()).IntervalSeconds, 0))
	if pending != nil && s.shares[pending] > 0 && m.now() < pending.lastStep+interval+patience {
		return unmet(Pending, "the next step of rayservice/%s", s.name())
	}
	// A step waits for the old cluster's spare workers for a limited time, which may be longer than a rest.
	rollout := ptr.Deref(s.latest().Status.Rollout, rayv1.RolloutStatus{})
	freesPods := pending != nil && rollout.Step == rayv1.RolloutFreeingPods
	if freesPods && m.now() < rollout.Since.Sub(kernel.Epoch)+longestTimerAwaited {
		return unmet(Pending, "the end of the wait of rayservice/%s for old pods", s.name())
	}
	return nil
}

// checkStrandedTraffic finds requests that go on being sent to a dead cluster in the middle of an incremental upgrade,
// although the other cluster is already answering its share.
func (m *Monitor) checkStrandedTraffic(s *service) *Unmet {
	v := s.latest()
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	pending := s.clusterNamed(v.Status.PendingServiceStatus.RayClusterName)
	isRollingOut := !s.deleted() && active != nil && pending != nil && s.shares[active] > 0 && s.shares[pending] > 0
	if !isRollingOut || m.Ray.Faulty() || isOnceInvalid(m, &s.history) {
		return nil
	}
	isEndpoint := func(p *pod) bool { return p.readyUntil == kernel.Forever && p.Labels[rayapi.ServeLabel] == "true" }
	isDead := !m.Ray.Head(active.latest().UID).Alive() && len(active.podsWhere(isEndpoint)) == 0
	serves := runsAll(m.Ray.Head(pending.latest().UID)) && len(pending.podsWhere(isEndpoint)) > 0
	if isDead && serves {
		return unmet(RolloutsSettle, "rayservice/%s sends %d%% of its traffic to the dead cluster %s, while %s serves",
			v.Name, s.shares[active], active.name(), pending.name())
	}
	return nil
}

// cannotServe reports whether a cluster is kept from running its applications by something that is not the operator.
func (m *Monitor) cannotServe(s *service, c *cluster) bool {
	if m.isHeldUp(c) || hidesDashboard(&c.latest().Spec) {
		return true
	}
	head := m.Ray.Head(c.latest().UID)
	if !head.Healthy() {
		return false
	}
	if len(head.Session.Apps()) == 0 {
		config := s.configOf(s.latest())
		keepsEmptyConfig := c.emptied && !s.fits(c, s.latest())
		// The last good config stays in force, unless only KubeRay had it, or it was written for other pods.
		wasRemade := c.was(0, func(v *rayv1.RayCluster) bool {
			return encode(&v.Spec.HeadGroupSpec.Template) != encode(&c.latest().Spec.HeadGroupSpec.Template)
		})
		hasGoodConfig := c.lastConfig.fingerprint != "" && !c.leftByKubeRay && !wasRemade
		return config == refused && !hasGoodConfig || config == "" || keepsEmptyConfig ||
			m.exempt(ConfigLostWithKubeRay, m.onlyKubeRayHadConfig(s, c))
	}
	return slices.ContainsFunc(head.Session.Apps(), (*ray.App).Stuck) ||
		head.Session.Config().Fingerprint() == "" || m.runsWithoutProxy(s, c)
}

// hidesDashboard reports whether a head lists its ports, and gives its Service none on which the dashboard
// listens.
func hidesDashboard(spec *rayv1.RayClusterSpec) bool {
	head := &spec.HeadGroupSpec
	if len(head.Template.Spec.Containers) == 0 || len(head.Template.Spec.Containers[0].Ports) == 0 {
		return false
	}
	const name = "dashboard"
	listening := cmp.Or(head.RayStartParams["dashboard-port"], "8265")
	inContainer := slices.ContainsFunc(head.Template.Spec.Containers[0].Ports, func(port corev1.ContainerPort) bool {
		return port.Name == name && strconv.Itoa(int(port.ContainerPort)) == listening
	})
	inService := slices.ContainsFunc(ptr.Deref(head.HeadService, corev1.Service{}).Spec.Ports,
		func(port corev1.ServicePort) bool { return port.Name == name })
	return !inContainer && !inService
}

// onlyKubeRayHadConfig reports whether the spec's Serve config is for another cluster, and nothing holds this one's.
func (m *Monitor) onlyKubeRayHadConfig(s *service, c *cluster) bool {
	return c.leftByKubeRay && !s.fits(c, s.latest()) && m.upgrades(s.latest()) &&
		apiserver.Find[*corev1.Secret](m.API, c.name()+"-serve-config") == nil
}

// runsWithoutProxy reports whether the applications run, but the config and the spec leave no pod to take requests.
func (m *Monitor) runsWithoutProxy(s *service, c *cluster) bool {
	takesRequests := func(node *ray.Node) bool {
		isExcluded := node.IsHead && s.latest().Spec.ExcludeHeadPodFromServeSvc && !m.hasAllReplicas(node)
		return !isExcluded && node.HasHealthyProxy(rayapi.ServePort(&c.latest().Spec))
	}
	return runsAll(m.Ray.Head(c.latest().UID)) && !slices.ContainsFunc(m.Ray.Nodes(c.latest().UID), takesRequests)
}

// rolloutIsHeldUp reports whether something that is not the operator keeps traffic from settling on one cluster.
func (m *Monitor) rolloutIsHeldUp(s *service, active, pending *cluster) bool {
	v := s.latest()
	switch {
	case m.cannotServe(s, pending), s.configOf(v) == refused:
		return true
	case active == nil:
		return false
	case m.isPaused(s, pending):
		return true
	default:
		awaitsActive := m.isIncremental(v) && m.cannotServe(s, active)
		return awaitsActive || m.keepsLeftoverRoute(s, active, pending) || m.awaitsListener(v)
	}
}

func (m *Monitor) checkRollout(s *service, active, pending *cluster) *Unmet {
	m.cover(RolloutsSettle)
	v := s.latest()
	upToDate := conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate)
	reason := whyOutdated(v)
	namesAnObstacle := reason == rayv1.ReasonSharedStorage || reason == rayv1.ReasonGatewayNotReady && m.lacksListener(v)
	sharesStorage := namesAnObstacle && namesItsStorage(&v.Spec.RayClusterSpec, v.Annotations)
	explained := sharesStorage || reason == rayv1.ReasonNameTaken
	switch {
	case isHeld(v):
		return nil
	case pending != nil && active != nil && !m.upgrades(v) && s.shares[pending] == 0 && !pending.isReplacement() &&
		!m.exempt(UpgradeBegunByKubeRay, pending.leftByKubeRay):
		return unmet(RolloutsSettle, "rayservice/%s keeps raycluster/%s pending, although upgrades are off",
			v.Name, pending.name())
	case pending != nil && explained, pending != nil && m.rolloutIsHeldUp(s, active, pending):
		if upToDate.Status != "False" {
			return unmet(WaitingExplained, "the rollout of rayservice/%s is held up, and it says that it is up to date", v.Name)
		}
	case pending != nil:
		return unmet(RolloutsSettle,
			"rayservice/%s has not moved to raycluster/%s, and nothing is in the way (it says %s: %s)",
			v.Name, pending.name(), reason, upToDate.Message)
	case active == nil && !explained:
		return unmet(RolloutsSettle, "rayservice/%s has no cluster", v.Name)
	case active == nil:
	case s.fits(active, v) && (!explained || !s.hasOutlivedKubeRaysWord(active)):
		if found := m.checkApplied(s, active); found != nil {
			return found
		}
	case m.upgrades(v) && !explained && !m.mayKeepActive(s):
		return unmet(EditsLand, "the cluster config of rayservice/%s has changed, and no upgrade has followed", v.Name)
	case upToDate.Status != "False":
		return unmet(EditsLand,
			"the cluster config of rayservice/%s has not been applied, and it says that it is up to date", v.Name)
	}
	if active == nil {
		return nil
	}
	return m.checkServing(s, active, pending)
}

// checkApplied wants every edit that needs no new cluster to have reached the active one.
func (m *Monitor) checkApplied(s *service, active *cluster) *Unmet {
	v, live := s.latest(), &active.latest().Spec
	for i := range v.Spec.RayClusterSpec.WorkerGroupSpecs {
		wanted := &v.Spec.RayClusterSpec.WorkerGroupSpecs[i]
		group := groupOf(live, wanted.GroupName)
		applied := group != nil && ptr.Equal(group.MinReplicas, wanted.MinReplicas) &&
			ptr.Equal(group.MaxReplicas, wanted.MaxReplicas) &&
			(isOn(live.EnableInTreeAutoscaling) || ptr.Equal(group.Replicas, wanted.Replicas))
		if !applied && !m.exempt(ClusterEditedByHand, active.wasEditedByUser(sizesOf)) &&
			!m.exempt(HeldByTakeover, s.isAsKubeRayLeftIt()) {
			return unmet(EditsLand, "the size of group %s in rayservice/%s has not reached raycluster/%s",
				wanted.GroupName, v.Name, active.name())
		}
	}
	lacksSuspension := isOn(live.Suspend) != isOn(v.Spec.RayClusterSpec.Suspend) && !active.admitted
	if lacksSuspension && !m.exempt(ClusterEditedByHand, active.wasEditedByUser(suspensionOf)) &&
		!m.exempt(HeldByTakeover, s.isAsKubeRayLeftIt()) {
		return unmet(EditsLand, "rayClusterConfig.suspend of rayservice/%s has not reached raycluster/%s",
			v.Name, active.name())
	}
	head := m.Ray.Head(active.latest().UID)
	switch config := s.configOf(v); {
	case !head.Healthy() || !m.needsItsPods(active):
	case config == refused && isTrue(v.Status.Conditions, rayv1.ConditionUpToDate):
		return unmet(EditsLand, "Ray refuses the Serve config of rayservice/%s, which says that it is up to date", v.Name)
	case config != refused && head.Session.Config().Fingerprint() != config:
		return unmet(EditsLand, "raycluster/%s does not have the Serve config of rayservice/%s", active.name(), v.Name)
	case config != refused && !maps.Equal(head.Session.Config().Limits(), s.declared(v).Limits()):
		return unmet(EditsLand, "raycluster/%s keeps other limits on its replicas than rayservice/%s has", active.name(),
			v.Name)
	case config != refused && config != "" && !m.isIncremental(v) && head.Session.Capacity() != s.capacityOf(v):
		return unmet(EditsLand, "raycluster/%s runs at %g%% of its capacity, and rayservice/%s asks for %g%%",
			active.name(), head.Session.Capacity(), v.Name, s.capacityOf(v))
	}
	return nil
}

func (m *Monitor) checkServing(s *service, active, pending *cluster) *Unmet {
	v, head := s.latest(), m.Ray.Head(active.latest().UID)
	runs, says := runsAll(head), isTrue(v.Status.Conditions, rayv1.ConditionServing)
	hasNoTraffic := pending != nil && s.shares[pending] == 100
	switch {
	case says && !runs && pending == nil:
		return unmet(StatusCatchesUp,
			"rayservice/%s says that it is serving, and raycluster/%s does not run its applications", v.Name, active.name())
	case m.cannotServe(s, active) || hasNoTraffic:
		return nil
	case !runs:
		return unmet(RolloutsSettle,
			"the applications of rayservice/%s are not running on its active cluster %s, and nothing is being done about it",
			v.Name, active.name())
	case pending == nil && s.shares[active] != 100 &&
		conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Reason != string(rayv1.ReasonNameTaken):
		return unmet(RolloutsSettle, "the active cluster %s gets %d%% of the traffic of rayservice/%s",
			active.name(), s.shares[active], v.Name)
	case pending == nil && head.Session.Capacity() < 100 && m.isIncremental(v):
		return unmet(RolloutsSettle, "the only cluster of rayservice/%s is left at %g%% of its capacity",
			v.Name, head.Session.Capacity())
	case pending == nil && !says && s.shares[active] == 100:
		return unmet(StatusCatchesUp, "the applications of rayservice/%s run, and it says %s",
			v.Name, conditionOf(v.Status.Conditions, rayv1.ConditionServing).Reason)
	}
	return nil
}

// checkEndpoints wants requests led to the working proxies, to those alone, and the status to count them.
func (m *Monitor) checkEndpoints(s *service, active, pending *cluster) *Unmet {
	v, count := s.latest(), 0
	hasRoute := active != nil && (m.isIncremental(v) || m.routeOf(s) != nil)
	for _, c := range []*cluster{active, pending} {
		if c == nil {
			continue
		}
		isReachable := s.shares[c] > 0 || hasRoute
		for _, p := range c.podsWhere(func(p *pod) bool { return p.readyUntil == kernel.Forever }) {
			listed := p.Labels[rayapi.ServeLabel] == "true"
			works := m.Ray.NodeOf(p.Pod).HasHealthyProxy(rayapi.ServePort(&c.latest().Spec))
			switch {
			case listed && !works:
				return unmet(StatusCatchesUp, "pod %s is an endpoint of rayservice/%s, and has no working proxy", p.Name, v.Name)
			case rayapi.IsHead(p.Pod) && works && !m.isListedRightly(v, c, listed):
				return unmet(StatusCatchesUp, "the head %s has a working proxy, and the label %s=%t",
					p.Name, rayapi.ServeLabel, listed)
			case listed && isReachable:
				count++
			}
		}
	}
	found := cmp.Or(m.checkHeadService(s, cmp.Or(active, pending)), m.checkWorkerProbes(active))
	if found != nil || active == nil {
		return found
	}
	m.cover(StatusCatchesUp)
	if says := int(v.Status.NumServeEndpoints); says != count ||
		isTrue(v.Status.Conditions, rayv1.ConditionReady) != (count > 0) {
		return unmet(StatusCatchesUp, "rayservice/%s has %d endpoints; it reports %d, with Ready=%s", v.Name, count, says,
			cmp.Or(conditionOf(v.Status.Conditions, rayv1.ConditionReady).Status, "unset"))
	}
	return nil
}

// isListedRightly lets a head that is excluded take requests only while no worker does, and wants it to if none can.
func (m *Monitor) isListedRightly(v *rayv1.RayService, c *cluster, listed bool) bool {
	head := m.Ray.Head(c.latest().UID)
	hasReadyWorker := len(c.podsWhere(func(p *pod) bool { return rayapi.IsWorker(p.Pod) && takesRequests(p) })) > 0
	switch {
	case !v.Spec.ExcludeHeadPodFromServeSvc:
		return listed
	case listed:
		return !hasReadyWorker
	default:
		return hasReadyWorker || !runsAll(head) || !m.hasAllReplicas(head)
	}
}

func (m *Monitor) hasAllReplicas(head *ray.Node) bool {
	isWorkerWithReplica := func(node *ray.Node) bool { return !node.IsHead && node.HasReplica() }
	return head.HasReplica() && !slices.ContainsFunc(m.Ray.Nodes(head.Cluster), isWorkerWithReplica)
}

// checkHeadService wants the Service with the stable name to lead to a cluster, whether or not that serves.
func (m *Monitor) checkHeadService(s *service, c *cluster) *Unmet {
	head := apiserver.Find[*corev1.Service](m.API, s.name()+"-head-svc")
	isForeign := head != nil && m.services.ownerOf(head) != s
	if c == nil || isForeign {
		return nil
	}
	if head == nil || head.Spec.Selector[rayapi.ClusterLabel] != c.name() {
		return unmet(StatusCatchesUp, "the head Service of rayservice/%s does not lead to raycluster/%s", s.name(), c.name())
	}
	for key, value := range c.latest().Spec.HeadServiceAnnotations {
		if head.Annotations[key] != value {
			return unmet(EditsLand, "the head Service of rayservice/%s lacks the annotation %s", s.name(), key)
		}
	}
	return nil
}

// checkWorkerProbes wants the probe that the operator gives a worker to pass while the worker's proxy works.
func (m *Monitor) checkWorkerProbes(c *cluster) *Unmet {
	if c == nil {
		return nil
	}
	spec := &c.latest().Spec
	for _, node := range m.Ray.Nodes(c.latest().UID) {
		group := groupOf(spec, node.Pod.Labels[rayapi.GroupLabel])
		if node.IsHead || group == nil || group.Template.Spec.Containers[0].ReadinessProbe != nil {
			continue
		}
		if node.Healthy() && node.HasHealthyProxy(rayapi.ServePort(spec)) && !node.PassesReadinessProbe() {
			return unmet(StatusCatchesUp, "pod %s has a working proxy, and fails its readiness probe", node.Pod.Name)
		}
	}
	return nil
}

// wasEditedByUser reports whether the user has ever changed one part of a cluster's spec.
func (c *cluster) wasEditedByUser(part func(*rayv1.RayClusterSpec) string) bool {
	return slices.ContainsFunc(c.usersEdits, func(edit [2]*rayv1.RayCluster) bool {
		return part(&edit[0].Spec) != part(&edit[1].Spec)
	})
}

func sizesOf(spec *rayv1.RayClusterSpec) string {
	sizes := map[string][]*int32{}
	for _, group := range spec.WorkerGroupSpecs {
		sizes[group.GroupName] = []*int32{group.Replicas, group.MinReplicas, group.MaxReplicas}
	}
	return encode(&sizes)
}

func suspensionOf(spec *rayv1.RayClusterSpec) string { return encode(spec.Suspend) }
