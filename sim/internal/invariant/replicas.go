package invariant

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file judges which pods of a group the operator makes and deletes, and when.

const (
	replicaIndexLabel = "ray.io/worker-group-replica-index"
	hostIndexLabel    = "ray.io/replica-host-index"
	formingAnnotation = "raykeeper.io/forming"
)

// isAbandoned reports whether a worker has outlasted its grace period, and so need not be waited for.
func (m *Monitor) isAbandoned(p *pod) bool {
	return rayapi.IsWorker(p.Pod) && m.isOverdue(p)
}

func (m *Monitor) isOverdue(p *pod) bool {
	return p.DeletionTimestamp != nil && m.now() >= elapsed(*p.DeletionTimestamp)
}

// arrivedLate reports whether a fault may have held up the request that made a pod.
func (m *Monitor) arrivedLate(p *pod) bool {
	return m.interrupted >= elapsed(p.CreationTimestamp)-time.Minute
}

// hadAllPodsReady reports whether as many pods as a version asks for have been ready at some moment from then on.
func (c *cluster) hadAllPodsReady(v *rayv1.RayCluster, since time.Duration) bool {
	wasReady := func(p *pod) bool { return p.readyUntil >= since }
	return len(c.heads(wasReady)) > 0 && !slices.ContainsFunc(v.Spec.WorkerGroupSpecs, func(g rayv1.WorkerGroupSpec) bool {
		replicas, hosts := target(&v.Spec, g.GroupName)
		return len(c.workers(g.GroupName, wasReady)) < replicas*hosts
	})
}

// replacesWhileDraining reports whether a cluster drains its workers, and nothing else keeps count of its pods.
func (m *Monitor) replacesWhileDraining(v *rayv1.RayCluster, groupName string) bool {
	group := groupOf(&v.Spec, groupName)
	isQueued := v.Labels["kueue.x-k8s.io/queue-name"] != "" ||
		group != nil && group.Template.Labels["kueue.x-k8s.io/podset"] != ""
	isCounted := isQueued || m.config.BatchScheduler() != "" || isOn(v.Spec.EnableInTreeAutoscaling)
	return v.Spec.GracefulTerminationOptions != nil && !isCounted
}

// largestAudited keeps the creation of a large group from taking quadratic time.
const largestAudited = 200

// checkPlace judges where in its group a new worker is put.
func (m *Monitor) checkPlace(c *cluster, p *pod) {
	if len(c.pods.all) > largestAudited || m.arrivedLate(p) {
		return
	}
	others := c.workers(p.group(), func(other *pod) bool { return other != p && other.exists() && !m.isAbandoned(other) })
	hasRoom := func(v *rayv1.RayCluster) bool {
		replicas, hosts := target(&v.Spec, p.group())
		_, surge := budget(&v.Spec, replicas)
		others := others
		standsAlone := hosts == 1 || !m.config.Gates.RayMultiHostIndexing
		if standsAlone && m.replacesWhileDraining(v, p.group()) {
			others = c.workers(p.group(), func(other *pod) bool { return other != p && other.notDeleted() })
		}
		return len(others) < (replicas+surge)*hosts || countReplicas(append(others, p)) <= replicas+surge
	}
	if !slices.ContainsFunc(p.madeFrom, hasRoom) {
		m.failf(NoOvershoot, "pod %s was created while the one that it replaces still held its share of the quota", p.Name)
	}
	if !m.config.Gates.RayMultiHostIndexing {
		return
	}
	fitsShape := func(v *rayv1.RayCluster) bool {
		_, hosts := target(&v.Spec, p.group())
		host, err := strconv.Atoi(p.Labels[hostIndexLabel])
		isHost := err == nil && host < hosts && p.replica() != p.Name
		return isHost == (hosts > 1)
	}
	if _, err := strconv.Atoi(p.Labels[replicaIndexLabel]); err != nil || !slices.ContainsFunc(p.madeFrom, fitsShape) {
		m.failf(AsDeclared, "pod %s lacks the labels of its place in the group", p.Name)
	}
	for _, other := range others {
		same := func(label string) bool { return other.Labels[label] == p.Labels[label] }
		isSibling := other.replica() == p.replica()
		switch {
		case (other.Labels[hostIndexLabel] == "") != (p.Labels[hostIndexLabel] == ""):
			// numOfHosts has gone to or from 1, and the older pods keep their labels.
		case isSibling && other.formed < m.horizon():
			m.failf(Capacity, "pod %s joins a replica that had been whole, and whose hosts start their work together", p.Name)
		case isSibling != same(replicaIndexLabel) && other.usable(), isSibling && same(hostIndexLabel) && other.usable():
			m.failf(ValidIdentities, "the indices of the pods %s and %s do not tell their places apart", p.Name, other.Name)
		}
	}
}

// checkOrder wants a sidecar's head placed before any worker, and one replica made whole before the next is begun.
func (m *Monitor) checkOrder(c *cluster, p *pod) {
	if len(c.pods.all) > largestAudited || m.arrivedLate(p) {
		return
	}
	if c.runsSidecar() && len(c.heads(isReleased)) == 0 {
		m.failf(StartGate, "pod %s was created before the head could be scheduled, and may take its place", p.Name)
	}
	hosts, isEdited := map[string][]*pod{}, false
	for _, other := range c.workers(p.group(), func(other *pod) bool { return other.replica() != other.Name }) {
		hosts[other.replica()] = append(hosts[other.replica()], other)
		isEdited = isEdited || other.exists() && c.mayBeOutdated(other)
	}
	_, wanted := target(&c.latest().Spec, p.group())
	for _, replica := range hosts {
		isWaiting := len(replica) < wanted && !slices.ContainsFunc(replica, func(host *pod) bool { return !host.usable() })
		if isWaiting && replica[0].replica() != p.replica() && len(hosts[p.replica()]) == 1 && !isEdited {
			m.failf(Capacity, "pod %s begins a replica while another still lacks a host", p.Name)
		}
	}
}

func isReleased(p *pod) bool {
	return !slices.Contains(p.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: rayv1.HeadRecordedGate})
}

// checkOverlap wants no pod created while all have to go, for a suspension or for the strategy Recreate.
func (m *Monitor) checkOverlap(c *cluster, p *pod) {
	if len(c.pods.all) > largestAudited || m.arrivedLate(p) {
		return
	}
	mayCreate := func(v *rayv1.RayCluster) bool {
		isInTheWay := func(old *pod) bool {
			return old.exists() && !m.isAbandoned(old) && old.madeByOperator && !old.leftByKubeRay &&
				!slices.ContainsFunc(old.madeFrom, func(origin *rayv1.RayCluster) bool { return !c.needsRecreation(origin, v) })
		}
		isDraining := isSuspended(&v.Spec) || isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspending)
		mayOverlap := strategyOf(&v.Spec) == rayv1.ClusterUpgradeNone || c.mayHaveOnlyOneHead()
		return !isDraining && !m.isInvalid(v) && (mayOverlap || !slices.ContainsFunc(c.pods.all, isInTheWay))
	}
	if !slices.ContainsFunc(p.madeFrom, mayCreate) {
		m.failf(NoOvershoot, "pod %s was created for a cluster that is invalid, or whose pods all have to go first", p.Name)
	}
}

// needsRecreation reports whether the strategy of a version replaces all pods if one was made from origin.
func (c *cluster) needsRecreation(origin, v *rayv1.RayCluster) bool {
	switch strategyOf(&v.Spec) {
	case rayv1.ClusterUpgradeRecreate:
		// Only headPod tells of options that were added empty.
		return !c.revisionOf(origin).sameAs(c.revisionOf(v)) || c.revisionOf(origin).headPod != c.revisionOf(v).headPod
	case rayv1.ClusterUpgradeRollingUpdate:
		return c.revisionOf(origin).headPod != c.revisionOf(v).headPod
	default:
		return false
	}
}

// stage says how much is lost with a worker.
type stage int

const (
	dead stage = iota
	unscheduled
	unready
	ready
)

func (p *pod) stage() stage {
	switch {
	case rayapi.IsDead(p.Pod):
		return dead
	case rayapi.IsReady(p.Pod):
		return ready
	case p.Spec.NodeName == "":
		return unscheduled
	default:
		return unready
	}
}

// choice is a worker that was deleted, and one that would have cost less.
type choice struct {
	victim, spared *pod
	at             time.Duration
}

// noteChoice is for a worker that goes only because its group is too large. A batch is deleted in any order, so the
// choice is judged afterwards.
func (m *Monitor) noteChoice(c *cluster, p *pod) {
	v, settled := c.latest(), m.horizon()-time.Second
	group := groupOf(&v.Spec, p.group())
	isPlain := group != nil && group.NumOfHosts <= 1 && p.replica() == p.Name && len(c.pods.all) <= largestAudited
	if !isPlain || slices.Contains(group.ScaleStrategy.WorkersToDelete, p.Name) || p.staged > settled ||
		slices.ContainsFunc(c.workers(p.group(), (*pod).exists), c.mayBeOutdated) {
		return
	}
	for _, other := range c.workers(p.group(), (*pod).usable) {
		costsLess := cmp.Or(
			cmp.Compare(other.stage(), p.stage()),
			p.CreationTimestamp.Compare(other.CreationTimestamp.Time),
		) < 0
		if costsLess && other.staged < settled {
			c.choices = append(c.choices, choice{p, other, m.now()})
		}
	}
}

// lateInCluster finds a pod that should have been made or deleted by now, and a deletion that outlasts its bound.
func (m *Monitor) lateInCluster(c *cluster) *Unmet {
	v, f := c.latest(), m.familyOf(c.latest())
	if c.deleted() {
		return m.lateDeletion(v, cleanupTimeout(v))
	}
	for _, made := range c.choices {
		if made.spared.notDeleted() && m.hindered < made.at-patience && m.interrupted < made.at {
			return unmet(JustifiedDeletion, "scaling down has removed pod %s, and left %s, which is less advanced or younger",
				made.victim.Name, made.spared.Name)
		}
	}
	c.choices = nil
	if m.wasRefusedLately() {
		return nil
	}
	if isSuspended(&v.Spec) || c.isSuspending() {
		if left := c.podsWhere((*pod).notDeleted); len(left) > 0 {
			return unmet(NoLeaks, "raycluster/%s is to be suspended, and pod %s has not been deleted", v.Name, left[0].Name)
		}
		return nil
	}
	if !m.needsItsPods(c) || m.hasLostOnlyHead(c) {
		return nil
	}
	for _, p := range c.podsWhere(func(p *pod) bool { return p.notDeleted() && !p.usable() }) {
		if rayapi.IsWorker(p.Pod) && groupOf(&v.Spec, p.group()) == nil {
			// Nothing replaces a pod of a removed group.
			continue
		}
		if m.cover(TimersFire); m.isPast(max(p.staged, m.started)+c.longestDelay(p), f) {
			return unmet(TimersFire, "the dead pod %s has not been replaced", p.Name)
		}
	}
	if found := m.checkIdleness(c); found != nil && found.Property != Pending {
		return found
	}
	return m.lateInGroups(c)
}

// forgiveness is how long a place must go without a failure for its delay to begin anew.
const forgiveness = 15 * time.Minute

// longestDelay is how long a dead pod may be kept. It doubles with each recent failure in the same place.
func (c *cluster) longestDelay(p *pod) time.Duration {
	earlier := c.podsWhere(func(other *pod) bool {
		isSamePlace := other.group() == p.group() && other.Labels[replicaIndexLabel] == p.Labels[replicaIndexLabel]
		return other != p && isSamePlace && (failures(other.Pod) > 0 || rayapi.IsDead(other.Pod))
	})
	if !slices.ContainsFunc(earlier, func(other *pod) bool { return other.deleted > p.staged-forgiveness }) {
		earlier = nil
	}
	return min(time.Second<<min(len(earlier), 10), 5*time.Minute)
}

// lateInGroups wants a cluster whose pods can be made, and none of which is on its way out, to have its size.
func (m *Monitor) lateInGroups(c *cluster) *Unmet {
	v := c.latest()
	isLeaving := func(p *pod) bool {
		isLongGone := m.isAbandoned(p) && m.isPast(elapsed(*p.DeletionTimestamp), m.familyOf(v))
		return p.exists() && !p.usable() && !isLongGone
	}
	if slices.ContainsFunc(c.pods.all, isLeaving) {
		return nil
	}
	found := m.obstaclesOf(c)
	lacksPrerequisite := m.API.NoIntegrations || m.awaitsCertificate(c) || m.Settings.Integrations != ""
	isWithheld := c.runsSidecar() && len(c.heads((*pod).usable)) == 0 ||
		isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspended)
	if found.noPods || lacksPrerequisite || isWithheld || m.hasPredecessor(c) {
		return nil
	}
	if strategyOf(&v.Spec) == rayv1.ClusterUpgradeRollingUpdate &&
		slices.ContainsFunc(c.podsWhere((*pod).usable), c.mayBeOutdated) {
		return first(v.Spec.WorkerGroupSpecs, c.checkPace)
	}
	return m.checkHeadcount(c, obstacles{})
}

// checkPace wants a rolling update to use its budget.
func (c *cluster) checkPace(group rayv1.WorkerGroupSpec) *Unmet {
	v, pods := c.latest(), c.workers(group.GroupName, (*pod).usable)
	replicas, hosts := target(&v.Spec, group.GroupName)
	if hosts > 1 || slices.ContainsFunc(pods, c.isOfDoubtfulOrigin) || c.mayHaveOnlyOneHead() {
		return nil
	}
	unavailable, surge := budget(&v.Spec, replicas)
	current := slices.DeleteFunc(slices.Clone(pods), c.mayBeOutdated)
	outdated := len(pods) - len(current)
	starting := len(slices.DeleteFunc(slices.Clone(current), (*pod).ready))
	switch {
	case outdated == 0:
		return nil
	case len(pods)-starting > max(replicas-unavailable, 0):
		return unmet(EditsLand, "the update of group %s could take another worker away, and does not", group.GroupName)
	case len(current) < replicas && len(pods) < replicas+surge:
		return unmet(EditsLand, "the update of group %s could add another worker, and does not", group.GroupName)
	}
	return nil
}

// cleanupTimeout is how long the erasure of a cluster's keys may hold up its deletion.
func cleanupTimeout(v *rayv1.RayCluster) time.Duration {
	if limit, err := strconv.ParseUint(v.Annotations["ray.io/gcs-ft-deletion-timeout"], 10, 31); err == nil {
		return seconds(int32(limit))
	}
	return 5 * time.Minute
}

// lateDeletion finds an object that the operator holds for longer than it may.
func (m *Monitor) lateDeletion(v client.Object, bound time.Duration) *Unmet {
	due := max(elapsed(*v.GetDeletionTimestamp()), m.hindered) + bound
	if slices.ContainsFunc(v.GetFinalizers(), isOperators) && m.isPast(due, m.familyOf(v)) && !m.wasRefusedLately() {
		return unmet(DeletionEnds, "%s is still being deleted, which may take at most %s", describe(v), bound)
	}
	return nil
}

// checkFormed finds the mark of a replica that is still being made on one that is whole.
func (m *Monitor) checkFormed(c *cluster) *Unmet {
	for _, p := range c.podsWhere(func(p *pod) bool { return p.usable() && p.Annotations[formingAnnotation] != "" }) {
		_, hosts := target(&c.latest().Spec, p.group())
		siblings := c.podsWhere(func(other *pod) bool { return other.replica() == p.replica() && other.usable() })
		if len(siblings) == hosts && hosts > 1 && !m.hasLostOnlyHead(c) && !c.isSuspending() {
			return unmet(Capacity, "the replica of pod %s is whole, and would not be replaced if it lost a host", p.Name)
		}
	}
	return nil
}
