package raycluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
)

// groupPlan is the decision about one worker group, while it is being made.
type groupPlan struct {
	*plan
	s             *situation
	spec          *rayv1.WorkerGroupSpec
	wanted, hosts int
	// staying replicas count towards the target. Leaving ones do not, but keep their place until they
	// have gone: a replacement made earlier would exceed the quota that the group was admitted with.
	staying, leaving []replica
}

func (n *plan) keepGroup(s *situation, spec *rayv1.WorkerGroupSpec) {
	g := groupPlan{plan: n, s: s, spec: spec}
	g.wanted, g.hosts = s.shape(spec)
	g.dismissBroken()
	surge := g.roll()
	g.shrink(g.wanted + surge)
	if !s.headIsLost() {
		g.grow(g.wanted + surge)
	}
}

// dismissBroken sends away the replicas that go whatever the target is.
func (g *groupPlan) dismissBroken() {
	pods := g.s.workers[g.spec.GroupName]
	g.awaitGrace(g.s, pods)
	named := sets.New(g.spec.ScaleStrategy.WorkersToDelete...)
	for _, r := range replicasOf(pods, g.hosts) {
		casualty := find(r, podstate.Dead)
		switch {
		case r.all(g.s.abandoned):
		case r.has(podstate.Terminating):
			g.dismiss("another host of the replica is terminating", r)
		case r.has(func(pod *corev1.Pod) bool { return named.Has(pod.Name) }):
			g.dismiss("named in workersToDelete", r)
		case casualty != nil && g.due(g.s, g.s.replaceAt[casualty.UID]):
			g.dismiss(obstacle.CauseOfDeath(casualty), r)
		case len(r) > g.hosts, len(r) < g.hosts && !g.canBeCompleted(r):
			g.dismiss("the replica does not have numOfHosts pods", r)
		case r.has(g.hasOtherShape):
			g.dismiss("numOfHosts has changed", r)
		default:
			g.staying = append(g.staying, r)
		}
	}
}

// hasOtherShape reports whether a pod was made to stand alone and is now to be one of several hosts, or the reverse.
// A pod from KubeRay or from the first release is spared, since neither acted on that edit, which may be long past.
func (g *groupPlan) hasOtherShape(pod *corev1.Pod) bool {
	hasItsPlace := g.s.cfg.Gates.RayMultiHostIndexing && pod.Labels[rayv1.ReplicaIndexLabel] != ""
	isHost := pod.Labels[rayv1.ReplicaNameLabel] != ""
	return hasItsPlace && isHost != (g.hosts > 1) && pod.Annotations[spechash.SharedSettingsAnnotation] != ""
}

// canBeCompleted reports whether a replica lacks hosts only because it is still being made.
func (g *groupPlan) canBeCompleted(r replica) bool {
	return r.all(isForming) && !r.has(g.s.outdated)
}

func (g *groupPlan) dismiss(cause string, r replica) {
	g.remove(ofWorkers, cause, r...)
	g.leaving = append(g.leaving, r)
}

// shrink removes what is above the limit. Only the autoscaler knows which of its workers are idle,
// so under it the living ones stay until it names them.
func (g *groupPlan) shrink(limit int) {
	if len(g.staying) <= limit {
		return
	}
	cause, spareLiving := "the group was scaled down", g.s.cluster.Spec.Autoscales() && !g.s.cfg.RandomPodDelete
	if ptr.Deref(g.spec.Suspend, false) {
		cause, spareLiving = "the group is suspended", false
	}
	sortExpendableFirst(g.staying, g.hosts)
	mayGo := func(r replica) bool { return !spareLiving || r.has(podstate.Dead) || len(r) < g.hosts }
	for len(g.staying) > limit && mayGo(g.staying[0]) {
		g.dismiss(cause, g.staying[0])
		g.staying = g.staying[1:]
	}
}

func (g *groupPlan) grow(limit int) {
	var vacancies []vacancy
	current, room := 0, limit-len(g.staying)
	if !g.replacesWhileDraining() {
		room -= len(g.leaving)
	}
	awaitsRoom := room < 0 && len(g.leaving) > 0
	for _, r := range g.staying {
		switch {
		case len(r) < g.hosts && !r.has(podstate.Dead) && !awaitsRoom:
			vacancies = append(vacancies, r.vacancy(g.hosts))
		case len(r) == g.hosts && r.has(isForming):
			g.formed = append(g.formed, slices.DeleteFunc(slices.Clone(r), func(pod *corev1.Pod) bool {
				return !isForming(pod)
			})...)
		}
		if limit == g.wanted || !r.has(g.s.outdated) {
			current++
		}
	}
	lacking := min(g.wanted-current, room, max(batchFor(len(g.staying)*g.hosts)/g.hosts, 1))
	for _, index := range g.freeIndices(lacking) {
		vacancies = append(vacancies, vacancy{index: index, hosts: missingHosts(nil, g.hosts)})
	}
	if len(vacancies) > 0 {
		g.growth = append(g.growth, growth{group: g.spec, replicas: vacancies})
	}
}

// replacesWhileDraining reports whether a worker's replacement may start beside it, since a drain can take long. That
// needs room which no queue, gang or autoscaler accounts for. A multi-host replica's index has to be free first.
func (g *groupPlan) replacesWhileDraining() bool {
	cluster := g.s.cluster
	_, isQueued := cluster.Labels[rayv1.KueueQueueLabel]
	_, isGang := cluster.Labels[rayv1.GangSchedulingLabel]
	isAdmitted := g.spec.Template.Labels[rayv1.KueuePodSetLabel] != ""
	sizeIsAccountedFor := isQueued || isAdmitted || isGang || g.s.cfg.BatchScheduler() != "" || cluster.Spec.Autoscales()
	return cluster.Spec.GracefulTerminationOptions != nil && !sizeIsAccountedFor && g.hosts == 1
}

// freeIndices returns the lowest indices that no replica holds.
func (g *groupPlan) freeIndices(count int) []int {
	if count <= 0 {
		return nil
	}
	taken := sets.New[int]()
	for _, r := range slices.Concat(g.staying, g.leaving) {
		taken.Insert(r.index())
	}
	var free []int
	for index := 0; len(free) < count; index++ {
		if !taken.Has(index) {
			free = append(free, index)
		}
	}
	return free
}
