package invariant

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// needsItsPods reports whether the operator has to keep a cluster's pods as its spec says.
func (m *Monitor) needsItsPods(c *cluster) bool {
	v := c.latest()
	return !c.deleted() && isManaged(v.Spec.ManagedBy) && !isSuspended(&v.Spec) &&
		!isOnceInvalid(m, &c.history) && !m.exempt(HeldByTakeover, c.staysSuspended())
}

// isHeldUp reports whether a cluster cannot work, through no fault of the operator's.
func (m *Monitor) isHeldUp(c *cluster) bool { return !m.needsItsPods(c) || m.obstaclesOf(c).lasting }

// edited is when the spec last changed.
func (c *cluster) edited() time.Duration {
	return c.times[slices.IndexFunc(c.versions, func(v *rayv1.RayCluster) bool {
		return v.Generation == c.latest().Generation
	})]
}

func (m *Monitor) checkCluster(c *cluster) *Unmet {
	v := c.latest()
	if c.deleted() || !isManaged(v.Spec.ManagedBy) {
		return m.checkKeys(c)
	}
	if found := m.auditCluster(c); found != nil {
		return found
	}
	isInItsGracePeriod := func(p *pod) bool {
		return p.exists() && p.DeletionTimestamp != nil && m.now() < elapsed(*p.DeletionTimestamp)+timerSlack
	}
	if slices.ContainsFunc(c.pods.all, isInItsGracePeriod) {
		return unmet(Pending, "a pod of raycluster/%s to go", v.Name)
	}
	if m.awaitsBudget(c) {
		return unmet(Pending, "the next look at the budgets of raycluster/%s", v.Name)
	}
	if isSuspended(&v.Spec) && !isOnceInvalid(m, &c.history) {
		if left := c.podsWhere((*pod).exists); len(left) > 0 {
			return unmet(NoLeaks, "raycluster/%s is suspended, and still has pod %s", v.Name, left[0].Name)
		}
		if v.Status.State != rayv1.ClusterSuspended {
			return unmet(StatusCatchesUp, "raycluster/%s is suspended and has no pods, but its state is %q",
				v.Name, v.Status.State)
		}
	}
	if !m.needsItsPods(c) {
		return nil
	}
	found := m.obstaclesOf(c)
	if m.witness != nil {
		return cmp.Or(m.checkHeadcount(c, found), m.checkReadiness(c),
			m.checkExplanation(c, found))
	}
	return cmp.Or(m.checkHeadcount(c, found), m.checkProbes(c), m.checkWiring(c), m.checkAutoscaler(c),
		m.checkHealth(c, found), m.checkReadiness(c), m.checkExplanation(c, found), m.checkIdleness(c))
}

func (m *Monitor) checkHeadcount(c *cluster, found obstacles) *Unmet {
	m.cover(Capacity)
	v := c.latest()
	// An upgrade waits for the old pods to go, and a resumption for the suspension to end.
	mayBeUpgrading := strategyOf(&v.Spec) != rayv1.ClusterUpgradeNone && v.Generation > 1 && !c.awaitsOnlyItsGang()
	awaitsOldPods := mayBeUpgrading || isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspending)
	isStuckBehindOldPods := awaitsOldPods && found.lasting
	if found.noPods || isStuckBehindOldPods {
		return nil
	}
	for _, p := range c.podsWhere(func(p *pod) bool { return p.notDeleted() && !rayapi.IsHead(p.Pod) }) {
		group := groupOf(&v.Spec, p.group())
		switch {
		case group == nil && m.exempt(HeldByTakeover, p.leftByKubeRay && c.isAsTakenOver()):
		case group == nil:
			return unmet(Capacity, "pod %s belongs to the group %s, which raycluster/%s no longer has",
				p.Name, p.group(), v.Name)
		case slices.Contains(group.ScaleStrategy.WorkersToDelete, p.Name):
			return unmet(Capacity, "pod %s is named in workersToDelete, and has not been deleted", p.Name)
		}
	}
	if heads := c.heads((*pod).usable); len(heads) != 1 && !m.hasHeadOnLostNode(c) {
		return unmet(Capacity, "raycluster/%s has %d working heads", v.Name, len(heads))
	}
	for i := range v.Spec.WorkerGroupSpecs {
		group := &v.Spec.WorkerGroupSpecs[i]
		replicas, hosts := target(&v.Spec, group.GroupName)
		have := len(c.workers(group.GroupName, (*pod).usable))
		mayExceed := isOn(v.Spec.EnableInTreeAutoscaling) && !m.config.RandomPodDelete && !isOn(group.Suspend)
		hasTooMany := have > replicas*hosts && !mayExceed
		if have < replicas*hosts || hasTooMany {
			return unmet(Capacity, "group %s of raycluster/%s has %d usable pods instead of %d",
				group.GroupName, v.Name, have, replicas*hosts)
		}
	}
	return nil
}

// checkHealth asks Ray itself, and the network, whether the pods make a cluster.
func (m *Monitor) checkHealth(c *cluster, found obstacles) *Unmet {
	v := c.latest()
	for _, head := range c.heads((*pod).ready) {
		service := headService(v)
		if !m.isNameTaken(c) && !slices.Contains(m.Network.Addresses(service), head.Status.PodIP) {
			return unmet(StatusCatchesUp, "the Service %s does not lead to the head %s", service, head.Name)
		}
		account := head.Spec.ServiceAccountName
		needsAccount := isOn(v.Spec.EnableInTreeAutoscaling) && account != ""
		if needsAccount && !found.lasting && apiserver.Find[*corev1.ServiceAccount](m.API, account) == nil {
			return unmet(ValidIdentities, "the head %s names the ServiceAccount %s, which does not exist", head.Name, account)
		}
	}
	if found.lasting {
		return nil
	}
	for _, p := range c.podsWhere((*pod).exists) {
		isOfRemovedGroup := rayapi.IsWorker(p.Pod) && groupOf(&v.Spec, p.group()) == nil
		if m.exempt(HeldByTakeover, isOfRemovedGroup && p.leftByKubeRay && c.isAsTakenOver()) {
			continue
		}
		if node := m.Ray.NodeOf(p.Pod); !p.notDeleted() || !node.Joined() {
			return unmet(Capacity, "pod %s of raycluster/%s is not a working Ray node", p.Name, v.Name)
		}
	}
	return nil
}

func (m *Monitor) checkReadiness(c *cluster) *Unmet {
	m.cover(StatusCatchesUp)
	v := c.latest()
	ready := len(c.heads((*pod).ready)) == 1
	for i := range v.Spec.WorkerGroupSpecs {
		name := v.Spec.WorkerGroupSpecs[i].GroupName
		replicas, hosts := target(&v.Spec, name)
		have := len(c.workers(name, (*pod).ready))
		ready = ready && have >= replicas*hosts
	}
	allReady := ready && len(c.podsWhere((*pod).exists)) == sizeOf(&v.Spec)
	says := isTrue(v.Status.Conditions, rayv1.ConditionReady)
	overstates := says && !ready
	understates := !says && allReady && !m.isNameTaken(c) && !m.lacksDependency(v)
	isWrong := overstates || understates
	switch {
	case allReady && v.Status.State != rayv1.ClusterReady:
		return unmet(StatusCatchesUp, "all pods of raycluster/%s are ready, but its state is %q", v.Name, v.Status.State)
	case m.config.Gates.RayClusterStatusConditions && isWrong:
		return unmet(StatusCatchesUp, "raycluster/%s has Ready=%t, and the truth is %t", v.Name, says, ready)
	}
	return nil
}
