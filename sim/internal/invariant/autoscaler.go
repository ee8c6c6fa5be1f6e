package invariant

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// isSuspended reports whether the user, or Ray's autoscaler, asks for a cluster to have no pods.
func isSuspended(spec *rayv1.RayClusterSpec) bool {
	return isOn(spec.Suspend) || isOn(spec.IdleSuspend)
}

func containerStatus(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == name {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// mayLoseItsWorkers is false if the autoscaler would undo DeleteWorkers, which only an invalid edit can then ask for.
func (c *cluster) mayLoseItsWorkers() bool { return !isOn(c.latest().Spec.EnableInTreeAutoscaling) }

// hasLostAutoscaler reports whether a head's autoscaler has ended for good while Ray runs on.
func hasLostAutoscaler(head *corev1.Pod) bool {
	ended := containerStatus(head, rayapi.AutoscalerContainer).State.Terminated != nil
	return ended && head.Spec.RestartPolicy == corev1.RestartPolicyNever && rayapi.IsActive(head) && !rayapi.IsDead(head)
}

// mayRenewAutoscaler reports whether a living head may be deleted for the sake of its autoscaler. That is so only
// while no work can be lost with it.
func (m *Monitor) mayRenewAutoscaler(c *cluster, head *pod, horizon time.Duration) bool {
	if containerStatus(head.Pod, rayapi.AutoscalerContainer).Name == "" {
		return false
	}
	if hasLostAutoscaler(head.Pod) {
		node := m.Ray.NodeOf(head.Pod)
		return node == nil || node.Session == nil || !node.Session.BusySince(horizon) && !m.holdsUnreadVerdict(c)
	}
	stillDown := !rayapi.IsReady(head.Pod) || readySince(head.Pod)+time.Second >= horizon
	// The crash may be from before this cluster adopted the pod.
	ray := containerStatus(head.Pod, rayapi.Main(head.Pod).Name)
	hasCrashed := c.headDied >= elapsed(head.CreationTimestamp) || ray.LastTerminationState.Terminated != nil ||
		ray.State.Terminated != nil
	return hasCrashed && stillDown
}

// holdsUnreadVerdict reports whether a job has ended in a cluster's Ray, and its running RayJob does not know yet.
func (m *Monitor) holdsUnreadVerdict(c *cluster) bool {
	return slices.ContainsFunc(m.jobs.all, func(j *job) bool {
		status := &j.latest().Status
		if j.deleted() || status.JobDeploymentStatus != rayv1.JobDeploymentRunning || status.RayClusterName != c.name() {
			return false
		}
		run := m.runOf(status.JobID, status.RayClusterName)
		return run != nil && run.Ended() && !status.JobStatus.Terminal()
	})
}

// isFollowedByAJob reports whether a RayJob is waiting for a word from a cluster's Ray.
func (m *Monitor) isFollowedByAJob(c *cluster) bool {
	return slices.ContainsFunc(m.jobs.all, func(j *job) bool {
		status := &j.latest().Status
		isFollowing := status.JobDeploymentStatus == rayv1.JobDeploymentRunning ||
			status.JobDeploymentStatus == rayv1.JobDeploymentSuspending
		return !j.gone && isFollowing && status.RayClusterName == c.name()
	})
}

// checkAutoscaler wants a head whose autoscaler no longer works to be replaced, or the status to say so.
func (m *Monitor) checkAutoscaler(c *cluster) *Unmet {
	v := c.latest()
	for _, head := range c.heads((*pod).usable) {
		node := m.Ray.NodeOf(head.Pod)
		if node == nil || node.Session == nil {
			continue
		}
		ready := conditionOf(v.Status.Conditions, rayv1.ConditionReady)
		// The operator cannot know better than the spec which release runs.
		knowsRelease := string(m.Settings.Ray) == v.Spec.RayVersion || v.Spec.RayVersion == "" ||
			m.Settings.Ray == "" && rayapi.IsAtLeast(v.Spec.RayVersion, "2.48") && !rayapi.IsAtLeast(v.Spec.RayVersion, "2.56")
		isSilent := ready.Status == "True" && ready.Message == "" && isOn(v.Spec.EnableInTreeAutoscaling)
		switch {
		case node.HasStaleAutoscaler() && isSilent && knowsRelease:
			return unmet(WaitingExplained, "the autoscaler of raycluster/%s has outlived Ray, and the status does not say so",
				v.Name)
		case hasLostAutoscaler(head.Pod) && !m.keepsHeadWithoutAutoscaler(c, head):
			return unmet(Capacity, "the autoscaler of raycluster/%s has exited and Ray is idle, yet the head is not replaced",
				v.Name)
		}
	}
	return nil
}

func (m *Monitor) keepsHeadWithoutAutoscaler(c *cluster, head *pod) bool {
	node := m.Ray.NodeOf(head.Pod)
	failed, hasFailed := m.rayFailed[headService(c.latest())]
	cannotBeAsked := !node.Answers() || hasFailed && m.now()-failed < 2*usagePoll
	return c.mayHaveOnlyOneHead() || cannotBeAsked || node.Session.Busy() || m.isFollowedByAJob(c) ||
		m.exempt(HeldByTakeover, head.leftByKubeRay && c.isAsTakenOver())
}

// processAborted blames the operator for a process that lacks what only the operator could have given it.
func (m *Monitor) processAborted(process *kubelet.Process, failure string) {
	c := m.clusters.ownerOf(process.Pod)
	// KubeRay's CRDs add no keys to a RayCluster that the user wrote, and the operator may not edit that.
	isUsersOnOldCRD := c != nil && c.job == nil && c.service == nil && m.API.KubeRayCRDs
	couldSpellKeys := c != nil && !isUsersOnOldCRD
	lacksKey := strings.HasPrefix(failure, "KeyError") && couldSpellKeys
	lacksMode := strings.Contains(failure, "AuthenticationError") && process.Env("RAY_AUTH_MODE") == ""
	// The collector may take a deleted cluster's Secret before its pods.
	isGoing := c != nil && c.deleted()
	if (lacksKey || lacksMode) && !isGoing {
		m.failf(Capacity, "container %s of pod %s cannot run as the operator made it: %s",
			process.Container.Name, process.Pod.Name, failure)
	}
}

// checkProbes wants the probes that the operator adds to be ones that the pod's release of Ray can pass.
func (m *Monitor) checkProbes(c *cluster) *Unmet {
	for _, head := range c.heads((*pod).usable) {
		node, probe := m.Ray.NodeOf(head.Pod), rayapi.Main(head.Pod).ReadinessProbe
		isUsers := head.madeFrom[0].Spec.HeadGroupSpec.Template.Spec.Containers[0].ReadinessProbe != nil
		if node == nil || probe == nil || isUsers {
			continue
		}
		if failure := node.ProbeError(probe); failure != "" {
			return unmet(Capacity, "pod %s can never pass the probe that the operator gave it: %s", head.Name, failure)
		}
	}
	return nil
}
