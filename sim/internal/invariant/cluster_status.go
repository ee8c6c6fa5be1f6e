package invariant

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/invariant/rendered"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds each field of a RayCluster's status to what the API reference says of it.

// auditCluster is for a cluster to which nothing has happened for a while, whatever is wrong in the world.
func (m *Monitor) auditCluster(c *cluster) *Unmet {
	v := c.latest()
	if c.deleted() {
		return nil
	}
	status := claims{about: v}
	if found := cmp.Or(
		checkObserved(v, v.Status.ObservedGeneration),
		checkValidity(m, &c.history, v.Status.Conditions),
	); found != nil {
		return found
	}
	m.cover(StatusCatchesUp)
	c.auditCounts(&status)
	c.auditResources(&status)
	m.auditHead(c, &status)
	m.auditGroups(c, &status)
	if m.config.Gates.RayClusterStatusConditions {
		m.auditClusterConditions(c, &status)
	}
	if status.untrue != nil || isOnceInvalid(m, &c.history) || m.wasRefusedLately() {
		return status.untrue
	}
	if m.witness != nil {
		return m.checkPodsAreFresh(c, m.obstaclesOf(c))
	}
	return m.checkClusterIsFresh(c)
}

func (c *cluster) auditCounts(status *claims) {
	v := c.latest()
	var desired, least, most int
	for i := range v.Spec.WorkerGroupSpecs {
		if group := &v.Spec.WorkerGroupSpecs[i]; !isOn(group.Suspend) {
			hosts := max(int(group.NumOfHosts), 1)
			desired += rayapi.Replicas(group) * hosts
			least += max(int(ptr.Deref(group.MinReplicas, 0)), 0) * hosts
			most += max(int(ptr.Deref(group.MaxReplicas, math.MaxInt32)), 0) * hosts
		}
	}
	claim(status, "desiredWorkerReplicas", int(v.Status.DesiredWorkerReplicas), min(desired, math.MaxInt32))
	claim(status, "minWorkerReplicas", int(v.Status.MinWorkerReplicas), min(least, math.MaxInt32))
	claim(status, "maxWorkerReplicas", int(v.Status.MaxWorkerReplicas), min(most, math.MaxInt32))
	runs := func(p *pod) bool {
		return p.notDeleted() && rayapi.IsWorker(p.Pod) && p.Status.Phase == corev1.PodRunning
	}
	claim(status, "availableWorkerReplicas", int(v.Status.AvailableWorkerReplicas), len(c.podsWhere(runs)))
	claim(status, "readyWorkerReplicas", int(v.Status.ReadyWorkerReplicas),
		len(c.podsWhere(func(p *pod) bool { return runs(p) && p.ready() })))
}

// auditResources goes by replicas as it is written, as KubeRay does.
func (c *cluster) auditResources(status *claims) {
	v := c.latest()
	asked := rendered.Cluster{RayCluster: v}.GangOf(func(group *rayv1.WorkerGroupSpec) int {
		return max(int(ptr.Deref(group.Replicas, 0)), 0)
	}).Resources
	var gpus int64
	for name, amount := range asked {
		if rendered.IsGPU(name) {
			gpus += amount.MilliValue()
		}
	}
	tpus := asked["google.com/tpu"]
	claim(status, "desiredCPU in thousandths", v.Status.DesiredCPU.MilliValue(), asked.Cpu().MilliValue())
	claim(status, "desiredMemory", v.Status.DesiredMemory.Value(), asked.Memory().Value())
	claim(status, "desiredGPU in thousandths", v.Status.DesiredGPU.MilliValue(), gpus)
	claim(status, "desiredTPU", v.Status.DesiredTPU.Value(), tpus.Value())
}

func (m *Monitor) auditHead(c *cluster, status *claims) {
	v, heads := c.latest(), c.heads((*pod).exists)
	says := v.Status.Head
	if len(heads) == 0 {
		claim(status, "head.podName", says.PodName+says.PodIP, "")
	} else if len(heads) == 1 && !c.mayHaveOnlyOneHead() {
		claim(status, "head.podName", says.PodName, heads[0].Name)
		claim(status, "head.podIP", says.PodIP, heads[0].Status.PodIP)
	}
	service := apiserver.Find[*corev1.Service](m.API, headService(v))
	if service == nil || m.isNameTaken(c) || isOnceInvalid(m, &c.history) {
		return
	}
	address := service.Spec.ClusterIP
	if address == corev1.ClusterIPNone {
		address = says.PodIP
	}
	claim(status, "head.serviceName", says.ServiceName, service.Name)
	claim(status, "head.serviceIP", says.ServiceIP, address)
	claim(status, "the number of endpoints", len(v.Status.Endpoints), len(service.Spec.Ports))
	for _, port := range service.Spec.Ports {
		wanted := port.TargetPort.String()
		if port.NodePort != 0 {
			wanted = strconv.Itoa(int(port.NodePort))
		}
		claim(status, "endpoints."+port.Name, v.Status.Endpoints[port.Name], wanted)
	}
}

func (m *Monitor) auditGroups(c *cluster, status *claims) {
	v := c.latest()
	if m.API.KubeRayCRDs {
		return
	}
	claim(status, "the number of workerGroups", len(v.Status.WorkerGroups), len(v.Spec.WorkerGroupSpecs))
	for _, says := range v.Status.WorkerGroups {
		replicas, hosts := target(&v.Spec, says.GroupName)
		if c.isSuspending() || v.Status.State == rayv1.ClusterSuspended {
			continue
		}
		of, staying := " of group "+says.GroupName, c.workers(says.GroupName, (*pod).notDeleted)
		claim(status, "desired"+of, int(says.Desired), replicas*hosts)
		claim(status, "ready"+of, int(says.Ready), len(c.workers(says.GroupName, (*pod).ready)))
		if says.Ready < says.Desired {
			claim(status, "whether there is a reason"+of, says.Reason != "" && says.Message != "", true)
		} else if int(says.Ready) == len(staying) {
			hasSurplus := says.Ready > says.Desired && isOn(v.Spec.EnableInTreeAutoscaling)
			claim(status, "whether there are surplus workers"+of, says.Reason == rayv1.ReasonSurplusWorkers, hasSurplus)
		}
		if !slices.ContainsFunc(staying, c.isOfDoubtfulOrigin) {
			claim(status, "upToDate"+of, int(says.UpToDate), len(slices.DeleteFunc(staying, c.mayBeOutdated)))
		}
		replacedFailure := func(p *pod) bool { return p.replacedAfterFailure }
		if len(c.workers(says.GroupName, replacedFailure)) > 0 && m.interrupted == never && v.Generation == 1 {
			claim(status, "whether there is a lastFailure"+of, says.LastFailure != "", true)
		}
	}
}

func (c *cluster) isSuspending() bool {
	return isTrue(c.latest().Status.Conditions, rayv1.ConditionClusterSuspending)
}

func (m *Monitor) auditClusterConditions(c *cluster, status *claims) {
	v := c.latest()
	has := func(condition rayv1.ConditionType) bool { return isTrue(v.Status.Conditions, condition) }
	if heads := c.heads((*pod).exists); len(heads) <= 1 {
		claim(status, "HeadPodReady", has(rayv1.ConditionHeadPodReady), len(c.heads((*pod).ready)) == 1)
	}
	isEmpty := len(c.podsWhere((*pod).exists)) == 0
	if isSuspended(&v.Spec) {
		claim(status, "RayClusterSuspended", has(rayv1.ConditionClusterSuspended), isEmpty)
		claim(status, "RayClusterSuspending", has(rayv1.ConditionClusterSuspending), !isEmpty)
		isIdle := conditionOf(v.Status.Conditions, rayv1.ConditionClusterSuspended).Reason ==
			string(rayv1.ReasonIdleSuspended)
		claim(status, "whether it is suspended for being idle", isIdle, isEmpty && !isOn(v.Spec.Suspend))
	} else if !m.exempt(HeldByTakeover, c.staysSuspended()) {
		claim(status, "RayClusterSuspended", has(rayv1.ConditionClusterSuspended), false)
		claim(status, "RayClusterSuspending without pods", has(rayv1.ConditionClusterSuspending) && isEmpty, false)
	}
	if has(rayv1.ConditionReady) {
		claim(status, "RayClusterProvisioned", has(rayv1.ConditionProvisioned), true)
		claim(status, "whether all pods are ready", c.hadAllPodsReady(v, m.now()), true)
	}
	if has(rayv1.ConditionClusterSuspended) {
		claim(status, "RayClusterProvisioned", has(rayv1.ConditionProvisioned), false)
	}
	if v.Status.State != "" {
		claim(status, "whether its state has a time", v.Status.StateTransitionTimes[v.Status.State] != nil, true)
	}
	isRefused := conditionOf(v.Status.Conditions, rayv1.ConditionReady).Reason == string(rayv1.ReasonQuotaExceeded)
	if isRefused || len(c.podsWhere((*pod).ready)) == sizeOf(&v.Spec) && v.Generation == 1 {
		claim(status, "ReplicaFailure", has(rayv1.ConditionReplicaFailure), isRefused)
	}
	storage := ptr.Deref(v.Spec.GcsFaultToleranceOptions, rayv1.GcsFaultToleranceOptions{})
	claim(status, "whether it says that there is no standby head",
		conditionOf(v.Status.Conditions, rayv1.ConditionStandbyHead).Status == "False",
		isOn(ptr.Deref(storage.ActivePassiveHeadOptions, rayv1.ActivePassiveHeadOptions{}).Enabled))
}

// checkClusterStatus judges what a new status claims of the past, at the moment when it is written.
func (m *Monitor) checkClusterStatus(c *cluster, old, v *rayv1.RayCluster) {
	begins := func(condition rayv1.ConditionType) bool {
		return isTrue(v.Status.Conditions, condition) && !isTrue(old.Status.Conditions, condition)
	}
	ends := func(condition rayv1.ConditionType) bool {
		return !isTrue(v.Status.Conditions, condition) && isTrue(old.Status.Conditions, condition)
	}
	isSuspended := isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspended)
	becomesReady := v.Status.State == rayv1.ClusterReady && old.Status.State != rayv1.ClusterReady
	losesState := v.Status.State != old.Status.State && v.Status.State == ""
	isHeldOnTo := func(p *pod) bool {
		// The cache may show an inherited pod with its earlier owner. The audit of a calm cluster counts those too.
		isInherited := p.CreationTimestamp.Before(&v.CreationTimestamp)
		return p.exists() && !m.isAbandoned(p) && p.madeByOperator && !m.arrivedLate(p) && !isInherited
	}
	switch {
	case (becomesReady || begins(rayv1.ConditionProvisioned)) && !c.hadAllPodsReady(v, m.horizon()):
		m.failf(CoherentStatus, "raycluster/%s says that all its pods have been ready, and they have not", v.Name)
	case losesState, ends(rayv1.ConditionProvisioned) && !isSuspended:
		m.failf(CoherentStatus, "raycluster/%s no longer says that all its pods have been ready", v.Name)
	case ends(rayv1.ConditionClusterSuspending) && !isSuspended:
		m.failf(CoherentStatus, "the suspension of raycluster/%s ends without having been completed", v.Name)
	case begins(rayv1.ConditionClusterSuspended) && slices.ContainsFunc(c.pods.all, isHeldOnTo):
		m.failf(CoherentStatus, "raycluster/%s says that it is suspended, and still has a pod", v.Name)
	}
}
