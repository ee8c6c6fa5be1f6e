package invariant

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// A pod that the operator has rendered wrongly keeps failing, just as one with a bad image does. This file tells the
// two apart, so that the first is no excuse.

// checkCommand blames the operator for a container that starts no Ray node, unless its user has had a hand in that.
func (m *Monitor) checkCommand(process *kubelet.Process, failure string) {
	c := m.clusters.ownerOf(process.Pod)
	if c == nil || !strings.HasPrefix(failure, ray.BadCommand) {
		return
	}
	p := c.pods.get(process.Pod.UID)
	if !slices.ContainsFunc(p.madeFrom, func(v *rayv1.RayCluster) bool { return hasOwnCommand(v, p) }) {
		m.failf(Capacity, "pod %s cannot run as the operator made it. %s", p.Name, failure)
	}
}

func hasOwnCommand(v *rayv1.RayCluster, p *pod) bool {
	template := &v.Spec.HeadGroupSpec.Template
	if group := groupOf(&v.Spec, p.group()); group != nil && rayapi.IsWorker(p.Pod) {
		template = &group.Template
	}
	container := &template.Spec.Containers[0]
	return len(container.Command)+len(container.Args) > 0
}

// checkWiring wants each worker to dial the GCS of its own head.
func (m *Monitor) checkWiring(c *cluster) *Unmet {
	heads := c.heads((*pod).ready)
	if len(heads) != 1 || m.isNameTaken(c) {
		return nil
	}
	head := m.Ray.NodeOf(heads[0].Pod)
	for _, p := range c.podsWhere(func(p *pod) bool { return p.usable() && rayapi.IsWorker(p.Pod) }) {
		address := m.Ray.AddressDialledBy(p.Pod)
		if address != "" && m.Ray.GCSAt(address) != head && !isMiswiredByUser(c, heads[0], p) {
			return unmet(Capacity, "pod %s dials %s, where the GCS of its head %s does not listen", p.Name, address,
				heads[0].Name)
		}
	}
	return nil
}

// isMiswiredByUser reports whether the spec names the worker's address itself, or has named another port or Service
// since either pod was made.
func isMiswiredByUser(c *cluster, head, worker *pod) bool {
	latest := c.latest()
	return slices.ContainsFunc(slices.Concat(head.madeFrom, worker.madeFrom), func(v *rayv1.RayCluster) bool {
		group := groupOf(&v.Spec, worker.group())
		namesAddress := group != nil && group.RayStartParams["address"] != ""
		portChanged := v.Spec.HeadGroupSpec.RayStartParams["port"] != latest.Spec.HeadGroupSpec.RayStartParams["port"]
		return namesAddress || portChanged || headService(v) != headService(latest)
	})
}

// checkCallWithoutEndpoint blames the operator for calling a Service that leaves out a head whose Ray would answer.
// Every other check takes a failed call for an excuse.
func (m *Monitor) checkCallWithoutEndpoint(name string) {
	service := apiserver.Find[*corev1.Service](m.API, name)
	if service == nil || service.Spec.PublishNotReadyAddresses {
		return
	}
	isLeftOut := func(p *pod) bool {
		// The cluster's status, which names the head, may be as late as the operator's requests.
		isKnown := max(p.heldUnready, m.apiFailed, m.hindered)+patience < m.horizon()
		return p.usable() && rayapi.IsHeldUnready(p.Pod) && isKnown && !m.Kubelet.IsLost(p.Pod) && m.healed < p.heldUnready
	}
	for _, c := range m.clusters.all {
		if !c.deleted() && headService(c.latest()) == name && len(c.heads(isLeftOut)) > 0 {
			m.failf(TrueVerdict, "the operator asks Ray through Service %s, which leaves out the head of raycluster/%s",
				name, c.name())
		}
	}
}
