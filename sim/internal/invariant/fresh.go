package invariant

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/invariant/rendered"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file wants an object that has been edited to end with the pods and children that a fresh one would have, or its
// status to say that it does not.

// whyOutdated says how a pod differs from a fresh one. It is nil if the pod is like one, or may be.
func (m *Monitor) whyOutdated(c *cluster, p *pod) error {
	v, origin := c.latest(), p.madeFrom[len(p.madeFrom)-1]
	if p.madeFrom[0].Generation == v.Generation {
		return nil
	}
	// What was taken out of a template is only missed by comparing the templates.
	isCurrent := func(origin *rayv1.RayCluster) bool { return c.revisionOf(origin).of(p) == c.revisionOf(v).of(p) }
	if !slices.ContainsFunc(p.madeFrom, isCurrent) {
		return errors.New("it was made from an earlier spec")
	}
	if m.witness != nil || !p.madeByOperator || len(p.madeFrom) > 1 && !isSameMetadata(p.madeFrom[0], origin) {
		return nil
	}
	// UpToDate is about the spec, and not about the cluster's labels and annotations.
	edited := kinds.ShallowCopy(v)
	edited.ObjectMeta = origin.ObjectMeta
	err := m.promised(edited).CheckPod(p.Pod)
	if m.exempt(RenamedService, err != nil && c.hasRenamedItsService()) {
		return nil
	}
	return err
}

func isSameMetadata(a, b client.Object) bool {
	return maps.Equal(a.GetLabels(), b.GetLabels()) && maps.Equal(a.GetAnnotations(), b.GetAnnotations())
}

func (c *cluster) hasRenamedItsService() bool {
	return c.was(0, func(v *rayv1.RayCluster) bool { return headService(v) != headService(c.latest()) })
}

// mayBeOutdated reports whether a pod may have been made from a spec that gives other pods than the latest.
func (c *cluster) mayBeOutdated(p *pod) bool {
	return slices.ContainsFunc(p.madeFrom, func(origin *rayv1.RayCluster) bool {
		return origin.Generation != c.latest().Generation && c.revisionOf(origin).of(p) != c.revisionOf(c.latest()).of(p)
	})
}

// isOfDoubtfulOrigin reports whether a pod is KubeRay's or an earlier cluster's, or was made just as its spec was being
// edited.
func (c *cluster) isOfDoubtfulOrigin(p *pod) bool {
	isInherited := p.CreationTimestamp.Before(&c.latest().CreationTimestamp)
	return p.leftByKubeRay || !p.madeByOperator || isInherited ||
		p.madeFrom[0].Generation != p.madeFrom[len(p.madeFrom)-1].Generation
}

// hasHeadOfAnotherAccount reports whether the head may run under another service account than a fresh one would.
func (c *cluster) hasHeadOfAnotherAccount() bool {
	return len(c.heads(func(p *pod) bool { return p.exists() && (p.leftByKubeRay || c.mayBeOutdated(p)) })) > 0
}

// hasPredecessor reports whether an earlier cluster of the same name still has its head.
func (m *Monitor) hasPredecessor(c *cluster) bool {
	return slices.ContainsFunc(m.clusters.all, func(earlier *cluster) bool {
		return earlier != c && earlier.name() == c.name() && len(earlier.heads((*pod).exists)) > 0
	})
}

func (c *cluster) lacksPods() bool { return len(c.podsWhere((*pod).exists)) < sizeOf(&c.latest().Spec) }

// checkPodsAreFresh holds the condition UpToDate to the truth about the pods, in both directions.
func (m *Monitor) checkPodsAreFresh(c *cluster, found obstacles) *Unmet {
	v := c.latest()
	upToDate, strategy := conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate), strategyOf(&v.Spec)
	isInFlux := slices.ContainsFunc(c.pods.all, func(p *pod) bool { return p.exists() && !p.ready() }) || c.lacksPods()
	mustReplace := strategy != rayv1.ClusterUpgradeNone && !found.lasting && !isInFlux && !c.mayHaveOnlyOneHead()
	for _, p := range c.podsWhere((*pod).usable) {
		why := m.whyOutdated(c, p)
		switch {
		case why == nil, upToDate.Status != metav1.ConditionTrue && !mustReplace:
		case m.exempt(HeldByTakeover, c.hidesEditFromTakeover(p)):
		case upToDate.Status == metav1.ConditionTrue:
			return unmet(EditsLand, "raycluster/%s says that it is up to date, and pod %s is not: %v", v.Name, p.Name, why)
		default:
			return unmet(EditsLand, "pod %s is not replaced, although the upgrade strategy is %s: %v", p.Name, strategy, why)
		}
	}
	madeItsPods := !c.leftByKubeRay && c.original == nil
	saysOutdated := upToDate.Reason == string(rayv1.ReasonPodsOutdated)
	if saysOutdated && !slices.ContainsFunc(c.podsWhere((*pod).exists), c.mayBeOutdated) && madeItsPods {
		return unmet(StatusCatchesUp, "raycluster/%s says that its pods are outdated, although all were made from its spec",
			v.Name)
	}
	return nil
}

// existingPods puts those that are alive first.
func (c *cluster) existingPods() []*corev1.Pod {
	var all []*corev1.Pod
	spent := c.podsWhere(func(p *pod) bool { return p.exists() && !p.usable() })
	for _, p := range append(c.podsWhere((*pod).usable), spent...) {
		all = append(all, p.Pod)
	}
	return all
}

// checkClusterIsFresh is for a cluster at rest that needs its pods, or is suspended.
func (m *Monitor) checkClusterIsFresh(c *cluster) *Unmet {
	v, found := c.latest(), m.obstaclesOf(c)
	if m.isNameTaken(c) || c.isSuspending() || isSuspended(&v.Spec) && len(c.podsWhere((*pod).exists)) > 0 {
		return nil
	}
	wanted := m.promised(v).Children(c.existingPods())
	if c.service != nil {
		wanted = m.withBackend(c, wanted)
	}
	hasOutdatedPods := slices.ContainsFunc(c.podsWhere((*pod).exists), func(p *pod) bool {
		return c.mayBeOutdated(p) ||
			slices.ContainsFunc(p.madeFrom, func(made *rayv1.RayCluster) bool { return c.needsRecreation(made, v) })
	})
	for i, child := range wanted {
		// The rights stay with the account of the head that is running, which checkAutoscalersRights judges.
		if child.Kind == kinds.RoleBinding && c.hasHeadOfAnotherAccount() {
			wanted[i].Check = func(client.Object) error { return nil }
		}
	}
	unlike := cmp.Or(m.checkChildren(v, wanted), m.checkNothingElse(c, wanted), m.checkBudgets(c))
	upToDate := conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate)
	// A missing child is told of in Ready if pods need it, and otherwise in UpToDate.
	admitsIt := upToDate.Status != metav1.ConditionTrue || !isTrue(v.Status.Conditions, rayv1.ConditionReady)
	isHindered := m.API.NoIntegrations || m.hasChildInTheWay(wanted) || m.hasPredecessor(c) || m.sharesRouteName(c, wanted)
	hasCause := isHindered || hasOutdatedPods || c.leftByKubeRay
	switch {
	case unlike != nil && (!admitsIt || !isHindered):
		return unlike
	case upToDate.Status == metav1.ConditionFalse && !hasCause:
		return unmet(StatusCatchesUp, "raycluster/%s is as its spec asks, and says %s: %s",
			v.Name, upToDate.Reason, upToDate.Message)
	case isSuspended(&v.Spec):
		return nil
	}
	return cmp.Or(m.checkPodsAreFresh(c, found), m.checkFormed(c), m.checkAutoscalersRights(c))
}

// withBackend adds the Service through which a route reaches a service's cluster. That takes the place of the
// cluster's own serve Service, which has the same name.
func (m *Monitor) withBackend(c *cluster, wanted []rendered.Child) []rendered.Child {
	backend, s := m.promised(c.latest()).Backend(), c.service
	hasItsName := func(other rendered.Child) bool { return other.Name == backend.Name }
	stored := m.findChild(backend, c.latest())
	if stored != nil && stored.GetLabels()[rayapi.OriginKindLabel] == rayv1.RayClusterKind {
		return wanted
	}
	backend.Optional = !m.isIncremental(s.latest()) || s.shares[c] == 0 || s.deleted() || m.routeOf(s) == nil ||
		isOnceInvalid(m, &s.history)
	return append(slices.DeleteFunc(wanted, hasItsName), backend)
}

func (m *Monitor) findChild(wanted rendered.Child, beside client.Object) client.Object {
	return m.API.Lookup(wanted.Kind, client.ObjectKey{Namespace: beside.GetNamespace(), Name: wanted.Name})
}

// hasChildInTheWay reports whether the user has an object under the name of a wanted child.
func (m *Monitor) hasChildInTheWay(wanted []rendered.Child) bool {
	return slices.ContainsFunc(wanted, func(child rendered.Child) bool {
		return slices.ContainsFunc(m.API.Objects(child.Kind).All(), func(obj client.Object) bool {
			return obj.GetName() == child.Name && m.members[obj.GetUID()].madeBy != apiserver.Operator
		})
	})
}

// sharesRouteName reports whether another cluster has the Route that c needs, or had it at c's last try. The name of a
// Route is cut, so the two clusters of a service with a long name ask for the same one.
func (m *Monitor) sharesRouteName(c *cluster, wanted []rendered.Child) bool {
	return slices.ContainsFunc(wanted, func(child rendered.Child) bool {
		if child.Kind != kinds.Route {
			return false
		}
		if route := m.findChild(child, c.latest()); route != nil {
			holder := m.clusters.ownerOf(route)
			return holder != nil && holder != c
		}
		freed, wasHeld := m.familyOf(c.latest()).collected[child.Name]
		return wasHeld && m.now() < freed+longestRetry
	})
}

// checkChildren wants each child to exist and be right. One that somebody else made is theirs to get right.
func (m *Monitor) checkChildren(owner client.Object, wanted []rendered.Child) *Unmet {
	ownerName := kinds.Of(owner).Name + "/" + owner.GetName()
	for _, child := range wanted {
		obj := m.findChild(child, owner)
		if obj == nil && !child.Optional && !m.exempt(UnwatchedChild, child.Kind.Foreign && m.familyOf(owner).lostUnwatched) {
			return unmet(EditsLand, "%s lacks its %s %s", ownerName, child.Kind.Name, child.Name)
		}
		if obj == nil || m.members[obj.GetUID()].madeBy != apiserver.Operator {
			continue
		}
		err := cmp.Or(child.Check(m.withoutAdditions(obj)), m.checkAddress(child, obj))
		if err != nil && !m.exempt(ChildEditedByHand, m.members[obj.GetUID()].editedByUser) &&
			!m.exempt(HeldByTakeover, m.isHeldForKubeRay(owner, obj, err)) {
			return unmet(EditsLand, "%s/%s is not as %s asks: %v", child.Kind.Name, child.Name, ownerName, err)
		}
	}
	return nil
}

// checkAddress wants a Service to be headless exactly if a fresh one would be.
func (m *Monitor) checkAddress(wanted rendered.Child, obj client.Object) error {
	service, isService := obj.(*corev1.Service)
	if !isService || wanted.Headless == (service.Spec.ClusterIP == corev1.ClusterIPNone) ||
		m.exempt(KeptAddress, m.members[obj.GetUID()].updated) {
		return nil
	}
	if wanted.Headless {
		return errors.New("it is not headless")
	}
	return errors.New("it is headless")
}

// checkNothingElse finds a child that the spec no longer asks for.
func (m *Monitor) checkNothingElse(c *cluster, wanted []rendered.Child) *Unmet {
	v := c.latest()
	for _, kind := range kinds.All {
		if kind == kinds.Pod || kind == kinds.DisruptionBudget {
			continue
		}
		for _, obj := range m.API.Objects(kind).All() {
			if !metav1.IsControlledBy(obj, v) || m.members[obj.GetUID()].madeBy != apiserver.Operator {
				continue
			}
			isIt := func(child rendered.Child) bool { return child.Kind == kind && child.Name == obj.GetName() }
			isServeHistory := c.service != nil && strings.HasSuffix(obj.GetName(), "-serve-config")
			isFormerName := kind == kinds.Service && obj.GetLabels()[rayapi.NodeTypeLabel] == "head" && c.hasRenamedItsService()
			if !slices.ContainsFunc(wanted, isIt) && !isServeHistory && !m.exempt(KeptChild, isKeptUntilDeletion(kind)) &&
				!m.exempt(RenamedService, isFormerName) && !m.exempt(KeptByKubeRay, m.members[obj.GetUID()].leftByKubeRay) {
				return unmet(NoLeaks, "raycluster/%s keeps the %s %s, which its spec does not ask for",
					v.Name, kind.Name, obj.GetName())
			}
		}
	}
	return nil
}

// isKeptUntilDeletion is true of the kinds that hold a token, a key or data, and of those that only running pods use.
func isKeptUntilDeletion(kind *kinds.Kind) bool {
	return slices.Contains([]*kinds.Kind{
		kinds.Secret, kinds.Claim, kinds.Certificate, kinds.Issuer, kinds.ServiceAccount, kinds.Role, kinds.RoleBinding,
		kinds.CoschedulingPodGroup,
	}, kind)
}

// withoutAdditions returns a child without the annotations that the user has put on it.
func (m *Monitor) withoutAdditions(obj client.Object) client.Object {
	added := m.members[obj.GetUID()].addedAnnotations
	if len(added) == 0 {
		return obj
	}
	obj = kinds.DeepCopy(obj)
	maps.DeleteFunc(obj.GetAnnotations(), func(key, _ string) bool { return slices.Contains(added, key) })
	return obj
}

// checkAutoscalersRights wants an autoscaler that is running to keep its rights, whatever the spec has become.
func (m *Monitor) checkAutoscalersRights(c *cluster) *Unmet {
	for _, head := range c.heads((*pod).ready) {
		isItsOwn := func(binding *rbacv1.RoleBinding) bool { return m.clusters.ownerOf(binding) == c }
		all := apiserver.All[*rbacv1.RoleBinding](m.API)
		at := slices.IndexFunc(all, isItsOwn)
		if at < 0 || containerStatus(head.Pod, rayapi.AutoscalerContainer).Name == "" {
			continue
		}
		// One that the user has deleted can only be made again from the spec.
		if binding := all[at]; binding.Subjects[0].Name != head.Spec.ServiceAccountName && !c.lostBinding {
			return unmet(Capacity, "the autoscaler in pod %s has lost its rights to %s", head.Name, binding.Subjects[0].Name)
		}
	}
	return nil
}

// checkJobIsFresh wants the head Service of a running job, and a PodGroup that reserves what the job uses.
func (m *Monitor) checkJobIsFresh(j *job) *Unmet {
	v := j.latest()
	if v.Spec.RayClusterSpec == nil || len(v.Spec.ClusterSelector) > 0 {
		return nil
	}
	var wanted []rendered.Child
	var own rendered.Cluster
	state := v.Status.JobDeploymentStatus
	if c := m.clusterNamed(v.Status.RayClusterName); c != nil && c.job == j && !c.deleted() {
		if own = m.promised(c.latest()); state == rayv1.JobDeploymentRunning {
			wanted = append(wanted, own.ParentHeadService(c.existingPods()))
		}
	}
	awaitsCluster := isUnderWay(state) && own.RayCluster == nil
	if m.config.BatchScheduler() == config.Volcano && !awaitsCluster {
		wanted = append(wanted, rendered.JobGang(v, own, isUnderWay(state)))
	}
	return m.checkChildren(v, wanted)
}

// checkServiceIsFresh wants the Services that clients use to be as the spec asks, and no others left.
func (m *Monitor) checkServiceIsFresh(s *service) *Unmet {
	v := s.latest()
	var wanted []rendered.Child
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	switch {
	case v.Spec.Suspend:
	case active == nil, hasTimedOut(v), isOnceInvalid(m, &s.history):
		return nil
	default:
		serve := m.promised(active.latest()).ServeService(v)
		// The clients of an incremental service use its Gateway. Only those from before keep their Service.
		serve.Optional = m.isIncremental(v)
		wanted = []rendered.Child{m.promised(active.latest()).ParentHeadService(active.existingPods()), serve}
	}
	admitsIt := conditionOf(v.Status.Conditions, rayv1.ConditionUpToDate).Status == metav1.ConditionFalse
	if admitsIt && !v.Spec.Suspend && (active.leftByKubeRay || m.hasChildInTheWay(wanted)) {
		return nil
	}
	for _, obj := range apiserver.All[*corev1.Service](m.API) {
		isIt := func(child rendered.Child) bool { return child.Name == obj.Name }
		isWantedPreview := isPreview(obj) && holds(v) && !v.Spec.Suspend
		if m.services.ownerOf(obj) == s && !slices.ContainsFunc(wanted, isIt) && !isWantedPreview &&
			!m.exempt(KeptByKubeRay, m.members[obj.GetUID()].leftByKubeRay && !v.Spec.Suspend) {
			return unmet(NoLeaks, "rayservice/%s keeps the Service %s, which its spec does not ask for", v.Name, obj.Name)
		}
	}
	return cmp.Or(m.checkChildren(v, wanted), m.checkGatewayObjects(s))
}

// of returns the part of a revision that a pod is made from.
func (e revision) of(p *pod) string {
	if rayapi.IsHead(p.Pod) {
		return e.headPod
	}
	return e.groupPods[p.group()]
}
