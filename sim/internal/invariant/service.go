package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/raykeeper/raykeeper/internal/useryaml"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/network"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/validity"
)

// service is what is known of one RayService.
type service struct {
	history[*rayv1.RayService]
	revisions revisions
	// configs holds each text that serveConfigV2 has had.
	configs  map[string]*declaredConfig
	clusters []*cluster
	// shares holds the percentage of traffic that the API objects give each cluster.
	shares map[*cluster]int32
	// leftByKubeRay is the generation at which KubeRay left it, or zero.
	leftByKubeRay int64
	// hasBeenReady is about the time since its last suspension.
	hasBeenReady bool
	abort        abort
}

const refused = "refused"

// servingPeriod is a time during which Ray ran every application of one config.
type servingPeriod struct {
	config string
	until  time.Duration
}

func (s *service) name() string { return s.latest().Name }

func (s *service) revisionOf(v *rayv1.RayService) revision {
	return s.revisions.of(v, &v.Spec.RayClusterSpec)
}

// declaredConfig is a text of serveConfigV2 as Ray would read it.
type declaredConfig struct {
	ray.Config
	// fingerprint is refused if Ray would not take the text.
	fingerprint string
	isYAML      bool
}

func (s *service) declared(v *rayv1.RayService) *declaredConfig {
	text := v.Spec.ServeConfigV2
	if s.configs[text] == nil {
		body, unreadable := useryaml.ToJSON(text)
		config, invalid := ray.ParseConfig(body)
		s.configs[text] = &declaredConfig{config, refused, unreadable == nil}
		if unreadable == nil && invalid == nil {
			s.configs[text].fingerprint = config.Fingerprint()
		}
	}
	return s.configs[text]
}

func (s *service) configOf(v *rayv1.RayService) string { return s.declared(v).fingerprint }

// capacityOf returns the target_capacity of a Serve config that Ray accepts.
func (s *service) capacityOf(v *rayv1.RayService) float64 {
	return ptr.Deref(s.declared(v).Capacity, 100)
}

// edits lists the values that part of the cluster config has had since a time.
func (s *service) edits(since time.Duration, part func(*rayv1.RayClusterSpec) admission) []admission {
	var values []admission
	for _, v := range s.since(since) {
		values = append(values, part(&v.Spec.RayClusterSpec))
	}
	return slices.Compact(values)
}

// fits reports whether a cluster can serve a version without being replaced. It goes by the spec that the operator
// created and the groups that it appended, since its later writes also carry what others have edited.
func (s *service) fits(c *cluster, v *rayv1.RayService) bool {
	made, last := c.revisionOf(c.written[0]), c.revisionOf(c.written[len(c.written)-1])
	made.groups = slices.Concat(made.groups, last.groups[min(len(made.groups), len(last.groups)):])
	return made.growsInto(s.revisionOf(v))
}

func (s *service) clusterNamed(name string) *cluster {
	for _, c := range slices.Backward(s.clusters) {
		if c.name() == name && !c.deleted() {
			return c
		}
	}
	return nil
}

func (m *Monitor) upgrades(v *rayv1.RayService) bool {
	switch ptr.Deref(ptr.Deref(v.Spec.UpgradeStrategy, rayv1.RayServiceUpgradeStrategy{}).Type, "") {
	case "":
		return m.config.ZeroDowntime
	case rayv1.ServiceUpgradeIncremental:
		return m.config.Gates.RayServiceIncrementalUpgrade
	case rayv1.ServiceUpgradeNewCluster, rayv1.ServiceUpgradeRecreate:
		return true
	}
	return false
}

func hasTimedOut(v *rayv1.RayService) bool {
	return conditionOf(v.Status.Conditions, rayv1.ConditionReady).Reason == string(rayv1.ReasonInitializingTimeout)
}

// wantsNoCluster reports whether a version wants no cluster.
func wantsNoCluster(v *rayv1.RayService) bool {
	return v.Spec.Suspend || isTrue(v.Status.Conditions, rayv1.ConditionSuspending) || hasTimedOut(v)
}

func (m *Monitor) serviceChanged(commit *apiserver.Commit, obj *rayv1.RayService) {
	if commit.Old == nil {
		m.services.add(obj.UID, &service{revisions: revisions{}, configs: map[string]*declaredConfig{}})
	}
	s := m.services.get(obj.UID)
	if s.record(commit); commit.Actor == apiserver.KubeRay {
		s.leftByKubeRay = obj.Generation
		m.vouchForCluster(s)
	}
	if commit.Actor == apiserver.Operator && commit.New == nil {
		m.checkServiceGoes(s)
	}
	if commit.Actor != apiserver.Operator || commit.New == nil {
		return
	}
	m.cover(CoherentStatus)
	old, status := commit.Old.(*rayv1.RayService), &obj.Status
	isSuspended := isTrue(status.Conditions, rayv1.ConditionSuspended)
	s.hasBeenReady = isTrue(status.Conditions, rayv1.ConditionReady) || s.hasBeenReady && !isSuspended
	m.checkAbort(s, old, obj)
	m.checkDeadline(s, old, obj)
	m.checkServingIsGivenUp(s, old, obj)
	switch active := status.ActiveServiceStatus.RayClusterName; {
	case active != "" && active == status.PendingServiceStatus.RayClusterName:
		m.failf(CoherentStatus, "rayservice/%s names %s as both its active and its pending cluster", obj.Name, active)
	case isTrue(status.Conditions, rayv1.ConditionSuspending) &&
		!s.was(0, func(v *rayv1.RayService) bool { return v.Spec.Suspend }):
		m.failf(JustifiedDeletion, "rayservice/%s is being suspended, which nobody asked for", obj.Name)
	case hasTimedOut(obj) && s.hasBeenReady:
		m.failf(TimersFire, "rayservice/%s has been ready, and now says that it never was", obj.Name)
	case hasTimedOut(obj) && !hasTimedOut(old):
		if m.cover(TimersFire); !s.was(m.horizon(), func(v *rayv1.RayService) bool {
			return initializingDeadline(v) <= m.now()
		}) {
			m.failf(TimersFire, "rayservice/%s timed out before its initializing timeout had passed", obj.Name)
		}
	}
}

// checkServingIsGivenUp wants no cluster stopped for a successor whose Serve config cannot even be read.
func (m *Monitor) checkServingIsGivenUp(s *service, old, obj *rayv1.RayService) {
	if next := s.clusterNamed(obj.Status.PendingServiceStatus.RayClusterName); next != nil && next.isReplacement() {
		// It gets the config of the cluster that it replaces.
		return
	}
	active := s.clusterNamed(old.Status.ActiveServiceStatus.RayClusterName)
	givesCause := func(v *rayv1.RayService) bool { return s.declared(v).isYAML || wantsNoCluster(v) || isHeld(v) }
	if active != nil && obj.Status.ActiveServiceStatus.RayClusterName == "" && !s.was(m.horizon(), givesCause) {
		m.failf(ServedTraffic, "rayservice/%s gives up raycluster/%s for a Serve config that cannot be read", obj.Name,
			active.name())
	}
}

func initializingDeadline(v *rayv1.RayService) time.Duration {
	limit, ready := validity.InitializingTimeout(v), conditionOf(v.Status.Conditions, rayv1.ConditionReady)
	if limit <= 0 || ready.Reason != string(rayv1.ReasonInitializing) {
		return kernel.Forever
	}
	return elapsed(ready.LastTransitionTime) + limit
}

// checkRolloutCause judges a cluster that the operator has created for a service.
func (m *Monitor) checkRolloutCause(s *service, created *cluster) {
	m.cover(CausedRollout)
	active := s.clusterNamed(s.latest().Status.ActiveServiceStatus.RayClusterName)
	m.checkReplacement(s, created)
	m.checkAbortedSpec(s, created.latest())
	m.checkRecreation(s, created)
	for _, c := range s.clusters {
		if m.wasGivenUp(s, c, active, created) {
			continue
		}
		since := c.born
		if c == active {
			// An edit that has been reverted is no cause.
			since = m.horizon()
		}
		dropsIt := func(v *rayv1.RayService) bool {
			return wantsNoCluster(v) || !s.fits(c, v) || c != active && !m.upgrades(v)
		}
		if !c.deleted() && !s.wasReplaced(c) && !s.hasOutlivedKubeRaysWord(c) && !s.was(since, dropsIt) {
			m.failf(CausedRollout, "rayservice/%s got the new cluster %s, although %s was made from the same spec",
				s.name(), created.name(), c.name())
		}
	}
	s.clusters = append(s.clusters, created)
}

// checkOthersEntries wants the tolerations and gates that somebody else has given a service's cluster to stay.
func (m *Monitor) checkOthersEntries(c *cluster, old, obj *rayv1.RayCluster) {
	for _, group := range append([]string{""}, groupNames(&old.Spec)...) {
		for _, entry := range entriesOf(&old.Spec, group) {
			isIn := func(spec *rayv1.RayClusterSpec) bool { return hasEntry(entriesOf(spec, group), entry) }
			addsIt := func(edit [2]*rayv1.RayCluster) bool { return !isIn(&edit[0].Spec) && isIn(&edit[1].Spec) }
			declaresIt := func(v *rayv1.RayService) bool { return isIn(&v.Spec.RayClusterSpec) }
			if !isIn(&obj.Spec) && slices.ContainsFunc(c.usersEdits, addsIt) && !c.service.was(0, declaresIt) {
				m.failf(FieldsKeepOwner, "the operator removed %s from raycluster/%s, which somebody else had put there",
					encode(&entry), obj.Name)
			}
		}
	}
}

// checkStartParams wants the key that an older Ray's autoscaler reads in every group, even where it is empty.
func (m *Monitor) checkStartParams(written *rayv1.RayCluster) {
	for _, group := range written.Spec.WorkerGroupSpecs {
		if group.RayStartParams == nil {
			m.failf(FieldsKeepOwner, "the operator wrote raycluster/%s without rayStartParams in group %s",
				written.Name, group.GroupName)
		}
	}
}

// wasReplaced reports whether a cluster had traffic once, and lost it to another.
func (s *service) wasReplaced(c *cluster) bool {
	return c.hadTraffic != never && s.shares[c] == 0 && c.name() != s.latest().Status.ActiveServiceStatus.RayClusterName
}

// checkRetirement judges the operator's deletion of a service's cluster.
func (m *Monitor) checkRetirement(s *service, c *cluster) {
	isSpare := isOn(c.latest().Spec.Suspend) && s.latest().Status.ActiveServiceStatus.RayClusterName != c.name()
	if s.deleted() || s.was(m.Began(), wantsNoCluster) || isSpare {
		return
	}
	m.cover(ServedTraffic)
	status := &s.latest().Status
	switch {
	case s.shares[c] > 0 || status.ActiveServiceStatus.RayClusterName == c.name():
		m.failf(ServedTraffic, "raycluster/%s was deleted while it was serving rayservice/%s", c.name(), s.name())
	case status.PendingServiceStatus.RayClusterName == c.name():
		m.failf(JustifiedDeletion, "raycluster/%s was deleted while it was the pending cluster of rayservice/%s",
			c.name(), s.name())
	case !s.was(m.horizon(), func(v *rayv1.RayService) bool {
		return c.hadTraffic+seconds(ptr.Deref(v.Spec.RayClusterDeletionDelaySeconds, 60)) <= m.now() || c.hadTraffic == never
	}):
		m.failf(TimersFire, "raycluster/%s was deleted %s after it lost its traffic, before the deletion delay had passed",
			c.name(), (m.now() - c.hadTraffic).Round(time.Second))
	}
}

func (m *Monitor) configAccepted(head *ray.Node) {
	c := m.clusters.get(head.Cluster)
	if c == nil || c.service == nil {
		return
	}
	m.cover(OwnRevision)
	s, sent := c.service, head.Session.Config().Fingerprint()
	c.emptied = sent == ""
	m.checkRepetition(s, c, head)
	m.checkGrowth(s, c, head)
	m.checkResize(s, c, head)
	// With upgrades off, a config is meant for whatever cluster there is.
	isMeantForCluster := func(v *rayv1.RayService) bool {
		return !m.upgrades(v) || slices.ContainsFunc(c.written, func(made *rayv1.RayCluster) bool {
			return c.revisionOf(made).growsInto(s.revisionOf(v))
		})
	}
	isOwn := func(v *rayv1.RayService) bool { return s.configOf(v) == sent && isMeantForCluster(v) }
	if !s.was(c.firstOfLine().born, isOwn) {
		m.failf(OwnRevision, "raycluster/%s was sent a Serve config that was written for another cluster config", c.name())
	}
	if capacity := head.Session.Capacity(); m.isTooSmall(s, capacity, s.shares[c]) && m.isIncremental(s.latest()) {
		m.failf(ServedTraffic, "raycluster/%s was scaled to %g%% of its capacity while it has %d%% of the traffic",
			c.name(), capacity, s.shares[c])
	}
}

func (m *Monitor) isIncremental(v *rayv1.RayService) bool {
	return m.upgrades(v) && v.Spec.UpgradeStrategy != nil &&
		ptr.Deref(v.Spec.UpgradeStrategy.Type, "") == rayv1.ServiceUpgradeIncremental
}

// runsAll reports whether Ray has every application of its last config RUNNING.
func runsAll(head *ray.Node) bool {
	if !head.Alive() || head.Session == nil || head.Session.Capacity() == 0 {
		return false
	}
	apps := head.Session.Config().Apps
	return len(apps) > 0 && !slices.ContainsFunc(apps, func(app ray.AppConfig) bool {
		return head.Session.App(app.Name).Status != rayv1.ApplicationRunning
	})
}

func (m *Monitor) noteServing(head *ray.Node) {
	c := m.clusters.get(head.Cluster)
	if c == nil || c.service == nil {
		return
	}
	if last := len(c.serving) - 1; last >= 0 {
		c.serving[last].until = min(c.serving[last].until, m.now())
	}
	m.noteReplicas(c, head)
	if runsAll(head) {
		c.serving = append(c.serving, servingPeriod{head.Session.Config().Fingerprint(), kernel.Forever})
	}
}

// sharesOf reads from the API objects where a service's requests are to go.
func (m *Monitor) sharesOf(s *service) map[*cluster]int32 {
	shares := map[*cluster]int32{}
	add := func(target *corev1.Service, percent int32) {
		if target == nil || target.Spec.Selector[rayapi.ServeLabel] != "true" {
			return
		}
		for _, c := range s.clusters {
			if c.name() == target.Spec.Selector[rayapi.ClusterLabel] && !c.gone {
				shares[c] = max(shares[c], percent)
			}
		}
	}
	if route := m.routeOf(s); route != nil {
		for _, backend := range network.BackendsOf(route) {
			add(apiserver.Find[*corev1.Service](m.API, backend.Service), backend.Weight)
		}
		return shares
	}
	if target := apiserver.Find[*corev1.Service](m.API, rayapi.ServeService(s.latest())); target != nil &&
		m.services.ownerOf(target) == s {
		add(target, 100)
	}
	return shares
}

// serviceOrRouteChanged judges a change to a Service or an HTTPRoute by where it moves traffic.
func (m *Monitor) serviceOrRouteChanged(commit *apiserver.Commit) {
	s := m.services.ownerOf(commit.Object())
	if c := m.clusters.ownerOf(commit.Object()); c != nil {
		s = c.service
	}
	if s == nil {
		return
	}
	before := s.shares
	s.shares = m.sharesOf(s)
	var abandoned *cluster
	for _, c := range s.clusters {
		if before[c] > 0 {
			c.hadTraffic = m.now()
		}
		if s.shares[c] < before[c] && runsAll(m.Ray.Head(c.latest().UID)) && !c.deleted() {
			abandoned = c
		}
	}
	for _, c := range s.clusters {
		if s.shares[c] > before[c] && commit.Actor == apiserver.Operator && commit.New != nil {
			m.checkTrafficMove(s, c, abandoned)
			m.checkGuards(s, c, before, abandoned)
			if from := slices.IndexFunc(s.clusters, func(c *cluster) bool { return s.shares[c] < before[c] }); from >= 0 &&
				commit.Kind == kinds.HTTPRoute && commit.Old != nil {
				m.checkStep(s, s.clusters[from], c, s.shares[c]-before[c])
			}
		}
	}
	if commit.Kind == kinds.HTTPRoute && commit.Actor == apiserver.Operator {
		m.checkWeights(s)
	}
}

func (m *Monitor) checkTrafficMove(s *service, to, abandoned *cluster) {
	horizon := m.horizon()
	isActive := s.was(horizon, func(v *rayv1.RayService) bool {
		return v.Status.ActiveServiceStatus.RayClusterName == to.name()
	})
	// A route goes by names, so a cluster that is made again under its name has the weight that it had before.
	hadTraffic := func(c *cluster) bool { return c.name() == to.name() && c.hadTraffic != never }
	inheritsWeight := abandoned == nil && slices.ContainsFunc(s.clusters, hadTraffic)
	hasServedBefore := isActive || to.hadTraffic != never || inheritsWeight
	isEndpoint := func(p *pod) bool { return p.readyUntil == kernel.Forever && p.Labels[rayapi.ServeLabel] == "true" }
	// Applications that run on a head which is kept out of the Service answer no request.
	losesNothing := abandoned == nil || len(abandoned.podsWhere(isEndpoint)) == 0
	if losesNothing && hasServedBefore || s.was(horizon, isHeld) {
		return
	}
	if m.cover(ServedTraffic); m.witness != nil {
		m.witness.checkTrafficMove(s, to)
		return
	}
	m.checkReceiver(s, to)
	isUpgrade := abandoned != nil && !hasServedBefore && !to.isReplacement()
	if isUpgrade && !s.was(horizon, m.upgrades) && !m.exempt(UpgradeBegunByKubeRay, to.leftByKubeRay) {
		m.failf(CausedRollout, "rayservice/%s moved to raycluster/%s, although upgrades are off", s.name(), to.name())
	}
	isItsConfig := func(config string) bool {
		return isActive || to.isReplacement() ||
			s.was(horizon, func(v *rayv1.RayService) bool { return s.configOf(v) == config })
	}
	isCurrent := func(served servingPeriod) bool { return served.until >= horizon && isItsConfig(served.config) }
	if !slices.ContainsFunc(to.serving, isCurrent) {
		m.failf(ServedTraffic,
			"traffic of rayservice/%s moved to raycluster/%s, which does not run all the declared applications",
			s.name(), to.name())
	}
}
