package invariant

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// pod is what is known of one head or worker.
type pod struct {
	*corev1.Pod
	// madeFrom holds the versions of its cluster that it may have been made from.
	madeFrom []*rayv1.RayCluster
	// The times at which it was deleted, had gone, and stopped being ready. Each is Forever until then.
	deleted, gone, readyUntil     time.Duration
	byOperator                    bool
	madeByOperator, leftByKubeRay bool
	// staged is when it reached its present stage, and formed when it lost the mark of a replica that is being made.
	staged, formed time.Duration
	// heldUnready is when another container last became the only reason for which it is not ready.
	heldUnready time.Duration
	// replacedAfterFailure means that the operator deleted it when it was dead.
	replacedAfterFailure bool
}

func (p *pod) group() string { return p.Labels[rayapi.GroupLabel] }

// replica is shared by the pods that come and go together.
func (p *pod) replica() string { return cmp.Or(p.Labels[rayapi.ReplicaNameLabel], p.Name) }

func (p *pod) exists() bool { return p.gone == kernel.Forever }

func (p *pod) notDeleted() bool { return p.deleted == kernel.Forever }

func (p *pod) ready() bool { return p.readyUntil == kernel.Forever }

func (p *pod) isInCrashLoop() bool {
	return p.exists() && slices.ContainsFunc(p.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Waiting != nil && status.State.Waiting.Reason == "CrashLoopBackOff"
	})
}

// usable means that it runs Ray, or may yet.
func (p *pod) usable() bool { return p.notDeleted() && !rayapi.IsDead(p.Pod) }

func (c *cluster) podsWhere(holds func(*pod) bool) []*pod {
	var found []*pod
	for _, p := range c.pods.all {
		if holds(p) {
			found = append(found, p)
		}
	}
	return found
}

func (c *cluster) workers(group string, holds func(*pod) bool) []*pod {
	return c.podsWhere(func(p *pod) bool { return holds(p) && rayapi.IsWorker(p.Pod) && p.group() == group })
}

func (c *cluster) heads(holds func(*pod) bool) []*pod {
	return c.podsWhere(func(p *pod) bool { return holds(p) && rayapi.IsHead(p.Pod) })
}

func countReplicas(pods []*pod) int {
	replicas := map[string]bool{}
	for _, p := range pods {
		replicas[p.replica()] = true
	}
	return len(replicas)
}

func (m *Monitor) podChanged(commit *apiserver.Commit, obj *corev1.Pod) {
	c := m.clusters.ownerOf(obj)
	if len(obj.OwnerReferences) == 0 {
		// Services and Ray's autoscaler go by the label, so such a pod is part of that cluster.
		c = m.clusterNamed(obj.Labels[rayapi.ClusterLabel])
	}
	if c == nil || !rayapi.IsNode(obj) {
		if commit.Actor == apiserver.Operator && commit.Deletes() {
			m.failf(JustifiedDeletion, "the operator deleted pod %s, which belongs to no cluster", obj.Name)
		}
		return
	}
	if c.pods.get(obj.UID) == nil {
		c.pods.add(obj.UID, &pod{
			Pod: obj, madeFrom: c.since(m.horizon()), deleted: kernel.Forever, gone: kernel.Forever, readyUntil: never,
			madeByOperator: commit.Actor == apiserver.Operator, staged: m.now(), formed: kernel.Forever,
		})
		c.notDeleted[obj.Labels[rayapi.GroupLabel]]++
	}
	p := c.pods.get(obj.UID)
	if commit.Deletes() {
		if p.byOperator = commit.Actor == apiserver.Operator; p.byOperator {
			p.replacedAfterFailure = rayapi.IsDead(p.Pod) && p.staged < m.horizon()
			m.checkPodDeletion(c, p)
		}
		p.deleted = m.now()
		c.notDeleted[p.group()]--
	}
	if p.notDeleted() && failures(obj) > failures(p.Pod) {
		c.exits = append(c.exits, m.now())
	}
	m.noteBlows(c, p, obj)
	p.follow(commit, obj)
	if commit.New == nil {
		p.gone = m.now()
	}
	if p.notDeleted() && rayapi.IsReady(obj) {
		p.readyUntil = kernel.Forever
	} else {
		p.readyUntil = min(p.readyUntil, m.now())
	}
	if commit.Old == nil && commit.Actor == apiserver.Operator {
		m.checkPodCreation(c, p)
	}
}

// follow takes a new version of the pod.
func (p *pod) follow(commit *apiserver.Commit, obj *corev1.Pod) {
	if rayapi.IsHeldUnready(obj) && !rayapi.IsHeldUnready(p.Pod) {
		p.heldUnready = commit.At
	}
	before, wasForming := p.stage(), p.Annotations[formingAnnotation] != ""
	if p.Pod = obj; p.stage() != before {
		p.staged = commit.At
	}
	if wasForming && obj.Annotations[formingAnnotation] == "" {
		p.formed = commit.At
	}
	p.leftByKubeRay = p.leftByKubeRay || commit.Actor == apiserver.KubeRay
}

// failures counts the runs of a pod's containers that have ended badly.
func failures(pod *corev1.Pod) (count int32) {
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range statuses {
			status := &statuses[i]
			count += status.RestartCount
			hasFailed := status.State.Terminated != nil && status.State.Terminated.ExitCode != 0
			awaitsRestart := status.State.Waiting != nil && status.LastTerminationState.Terminated != nil
			if hasFailed || awaitsRestart {
				count++
			}
		}
	}
	return count
}

func (m *Monitor) checkPodCreation(c *cluster, p *pod) {
	m.cover(ValidIdentities)
	hasFixedName := rayapi.IsHead(p.Pod) && m.config.Pods.DeterministicHeadName
	if m.podNames[p.Name] && !hasFixedName {
		m.failf(ValidIdentities, "the pod name %s was used before, and Ray's autoscaler takes a name for an identity", p.Name)
	}
	m.podNames[p.Name] = true
	m.checkChurn(c)
	m.checkNewPod(p)
	m.checkOverlap(c, p)
	if rayapi.IsHead(p.Pod) {
		m.cover(OneHead)
		if heads := c.heads(func(head *pod) bool { return m.isLivingHeadOf(c, head) }); len(heads) > 1 {
			m.failf(OneHead, "raycluster/%s has two heads: %s was created beside %s", c.name(), p.Name, heads[0].Name)
		}
		return
	}
	m.checkSize(c, p)
	m.checkPlace(c, p)
	m.checkOrder(c, p)
}

func (m *Monitor) checkSize(c *cluster, p *pod) {
	m.cover(NoOvershoot)
	// This shortcut keeps the creation of a large group from taking quadratic time.
	if replicas, hosts := target(&c.latest().Spec, p.group()); c.notDeleted[p.group()] <= replicas*hosts {
		return
	}
	have, most := c.workers(p.group(), (*pod).usable), 0
	for _, version := range p.madeFrom {
		replicas, hosts := target(&version.Spec, p.group())
		_, surge := budget(&version.Spec, replicas)
		if most = max(most, (replicas+surge)*hosts); len(have) <= most || countReplicas(have) <= replicas+surge {
			return
		}
	}
	m.failf(NoOvershoot, "creating %s takes group %s of raycluster/%s to %d pods, and at most %d were asked for",
		p.Name, p.group(), c.name(), len(have), most)
}

// A pod that keeps failing may be replaced this often within the window. An operator that backs off needs about ten.
const (
	mostReplacements = 15
	churnWindow      = 10 * time.Minute
)

func (m *Monitor) checkChurn(c *cluster) {
	recent, _ := slices.BinarySearch(c.creations, m.now()-churnWindow)
	c.creations = append(c.creations[recent:], m.now())
	if len(c.creations) <= mostReplacements*sizeOf(&c.latest().Spec) {
		return
	}
	size := 0
	for _, version := range c.since(m.now() - churnWindow) {
		size = max(size, sizeOf(&version.Spec))
	}
	if len(c.creations) > mostReplacements*size {
		m.failf(BoundedChurn, "the operator created %d pods for raycluster/%s within %s, although it needs only %d",
			len(c.creations), c.name(), churnWindow, size)
	}
}

func sizeOf(spec *rayv1.RayClusterSpec) int {
	size := 1
	for i := range spec.WorkerGroupSpecs {
		replicas, hosts := target(spec, spec.WorkerGroupSpecs[i].GroupName)
		size += replicas * hosts
	}
	return size
}

// checkPodDeletion runs while p is still as it was before the deletion.
func (m *Monitor) checkPodDeletion(c *cluster, p *pod) {
	m.cover(JustifiedDeletion)
	if rayapi.IsDead(p.Pod) || c.deleted() || m.isRestoredSidecar(p.Pod) {
		return
	}
	m.checkSpared(c, p)
	if rayapi.IsWorker(p.Pod) {
		m.noteChoice(c, p)
	}
	horizon := m.Began()
	// The operator may still count a pod that somebody else has deleted since the horizon.
	counted := func(other *pod) bool {
		deletedUnseen := other.deleted >= horizon && !other.byOperator
		return other.notDeleted() || deletedUnseen
	}
	everSuspended := c.was(0, func(v *rayv1.RayCluster) bool { return isSuspended(&v.Spec) })
	justified := c.was(horizon, func(v *rayv1.RayCluster) bool {
		finishesSuspension := everSuspended && isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspending)
		switch {
		case isSuspended(&v.Spec), finishesSuspension, c.recreates(v, horizon), c.isOnEarlierFlavor(v, horizon):
			return true
		case rayapi.IsHead(p.Pod):
			return c.heads(counted)[0] != p || m.mayRenewAutoscaler(c, p, horizon)
		}
		return m.isSurplus(c, p, v, counted) || c.mayRoll(p, v, horizon)
	})
	// A reconcile that was held up may still be suspending the cluster from which this one has the pod.
	isLeftOver := c.original != nil && horizon < c.times[0] &&
		c.original.was(horizon, func(v *rayv1.RayCluster) bool { return isSuspended(&v.Spec) })
	if !justified && !isLeftOver {
		m.failf(JustifiedDeletion,
			"the operator deleted the living pod %s, which was not surplus, named by the autoscaler, or due to be replaced",
			p.Name)
	}
}

// recreates reports whether a version asks for all pods to be replaced.
func (c *cluster) recreates(v *rayv1.RayCluster, horizon time.Duration) bool {
	isTooOld := func(origin *rayv1.RayCluster) bool { return c.needsRecreation(origin, v) }
	return slices.ContainsFunc(c.pods.all, func(p *pod) bool {
		return p.gone >= horizon && slices.ContainsFunc(p.origins(c), isTooOld)
	})
}

// origins returns the versions that the operator may take a pod to be made from.
func (p *pod) origins(c *cluster) []*rayv1.RayCluster {
	if !p.leftByKubeRay || c.takenOver == nil {
		return p.madeFrom
	}
	if c.takenOver.Generation == c.lastOfKubeRay.Generation {
		return []*rayv1.RayCluster{c.takenOver}
	}
	return slices.Concat(p.madeFrom, []*rayv1.RayCluster{c.takenOver})
}

// isSurplus reports whether a version has no room for a worker.
func (m *Monitor) isSurplus(c *cluster, p *pod, v *rayv1.RayCluster, counted func(*pod) bool) bool {
	group := groupOf(&v.Spec, p.group())
	if group == nil || isOn(group.Suspend) {
		return true
	}
	replicas, hosts := target(&v.Spec, p.group())
	siblings := c.podsWhere(func(other *pod) bool { return other.replica() == p.replica() })
	if slices.ContainsFunc(siblings, func(other *pod) bool {
		return !other.usable() || slices.Contains(group.ScaleStrategy.WorkersToDelete, other.Name)
	}) {
		return true
	}
	if !m.config.Gates.RayMultiHostIndexing {
		replicas, hosts = replicas*hosts, 1
	}
	onlyNamed := isOn(v.Spec.EnableInTreeAutoscaling) && !m.config.RandomPodDelete
	isLeftOverHost := hosts == 1 && p.Labels[hostIndexLabel] != ""
	if isIncomplete := len(siblings) != hosts; isIncomplete || isLeftOverHost {
		return true
	}
	return !onlyNamed && countReplicas(c.workers(p.group(), counted)) > replicas
}

// mayRoll reports whether a rolling update may take a worker away.
func (c *cluster) mayRoll(p *pod, v *rayv1.RayCluster, horizon time.Duration) bool {
	isOutdated := func(origin *rayv1.RayCluster) bool {
		return c.revisionOf(origin).of(p) != c.revisionOf(v).of(p)
	}
	if strategyOf(&v.Spec) != rayv1.ClusterUpgradeRollingUpdate || !slices.ContainsFunc(p.origins(c), isOutdated) {
		return false
	}
	// One that has only just become ready may have been taken for unready.
	if !rayapi.IsReady(p.Pod) || readySince(p.Pod)+time.Second >= horizon {
		return true
	}
	replicas, _ := target(&v.Spec, p.group())
	unavailable, _ := budget(&v.Spec, replicas)
	whole := !slices.ContainsFunc(c.pods.all, func(other *pod) bool {
		return other.replica() == p.replica() && other.readyUntil < horizon
	})
	ready := c.workers(p.group(), func(other *pod) bool {
		deletedEarlier := other != p && other.byOperator
		return other.readyUntil >= horizon && !deletedEarlier
	})
	return !whole || countReplicas(ready) > replicas-unavailable
}

func readySince(pod *corev1.Pod) time.Duration {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return elapsed(condition.LastTransitionTime)
		}
	}
	return never
}
