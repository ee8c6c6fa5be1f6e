package invariant

import (
	"cmp"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/invariant/rendered"
)

// This file knows what a takeover leaves alone: whatever KubeRay had left undone, until the next edit to the spec.

// isAsTakenOver reports whether a cluster was KubeRay's, and nobody but its autoscaler has edited it since the
// operator first saw it.
func (c *cluster) isAsTakenOver() bool {
	return c.leftByKubeRay && (c.takenOver == nil || c.isUnchangedIn(c.latest()))
}

func (c *cluster) isUnchangedIn(v *rayv1.RayCluster) bool {
	isOnlyScaled := isOn(v.Spec.EnableInTreeAutoscaling) && c.revisionOf(c.takenOver).sameAs(c.revisionOf(v))
	return v.Generation == c.takenOver.Generation || isOnlyScaled
}

// hidesEditFromTakeover reports whether a pod is KubeRay's, and its part of the spec is as the operator first saw it.
// Nothing on such a pod says what it was made from.
func (c *cluster) hidesEditFromTakeover(p *pod) bool {
	return p.leftByKubeRay && (c.takenOver == nil || c.revisionOf(c.takenOver).of(p) == c.revisionOf(c.latest()).of(p))
}

// checkSpared wants a living pod of KubeRay's to stay, although it is outdated or its group has been removed, for as
// long as nobody edits the spec that KubeRay had observed.
func (m *Monitor) checkSpared(c *cluster, p *pod) {
	if !p.leftByKubeRay || c.takenOver == nil || c.takenOver.Generation != c.lastOfKubeRay.Generation {
		return
	}
	isEdited := c.was(m.horizon(), func(v *rayv1.RayCluster) bool {
		return v.Generation > c.takenOver.Generation && !c.isUnchangedIn(v)
	})
	group := groupOf(&c.latest().Spec, p.group())
	if isRemoved := group == nil && p.group() != "headgroup"; isRemoved && !isEdited && !c.was(0, wantsNoPods) {
		m.failf(JustifiedDeletion, "the operator deleted pod %s, which KubeRay had left running", p.Name)
	}
}

func wantsNoPods(v *rayv1.RayCluster) bool { return isSuspended(&v.Spec) }

// staysSuspended reports whether KubeRay has left a cluster suspended although its spec no longer asks for that.
func (c *cluster) staysSuspended() bool {
	v := c.latest()
	return c.isAsTakenOver() && v.Spec.Suspend == nil && isTrue(v.Status.Conditions, rayv1.ConditionClusterSuspended)
}

func (s *service) isAsKubeRayLeftIt() bool { return s.leftByKubeRay == s.latest().Generation }

// isHeldForKubeRay reports whether a child differs from its rendering by an edit that KubeRay ignored. Nothing says
// which of its labels and annotations came from an earlier spec, so those stay for good.
func (m *Monitor) isHeldForKubeRay(owner, child client.Object, difference error) bool {
	c, s := m.clusters.get(owner.GetUID()), m.services.get(owner.GetUID())
	isUnedited := c != nil && c.isAsTakenOver() || s != nil && s.isAsKubeRayLeftIt()
	return m.members[child.GetUID()].leftByKubeRay && (isUnedited || errors.Is(difference, rendered.ErrMetadata))
}

// vouchForCluster takes KubeRay's word that a service's newest cluster fits the spec. KubeRay would otherwise have
// named another, which the step that stands for it does not do.
func (m *Monitor) vouchForCluster(s *service) {
	v := s.latest()
	c := s.clusterNamed(cmp.Or(v.Status.PendingServiceStatus.RayClusterName, v.Status.ActiveServiceStatus.RayClusterName))
	if c == nil || !m.upgrades(v) || m.isInvalid(v) || isRollingBack(v) || s.fits(c, v) {
		return
	}
	vouched := &rayv1.RayCluster{Spec: v.Spec.RayClusterSpec}
	groups := vouched.Spec.WorkerGroupSpecs
	vouched.Spec.WorkerGroupSpecs = groups[:min(len(groups), len(c.latest().Spec.WorkerGroupSpecs))]
	// No real version has a negative generation, so the two are not confused.
	vouched.Generation = -v.Generation
	c.written = []*rayv1.RayCluster{vouched}
}

// hasOutlivedKubeRaysWord reports whether a cluster that was made from another spec fits only on KubeRay's word, which
// an edit has since ended.
func (s *service) hasOutlivedKubeRaysWord(c *cluster) bool {
	return len(c.written) > 0 && c.written[0].Generation < 0 && !s.isAsKubeRayLeftIt()
}

func (j *job) isAsKubeRayLeftIt() bool { return j.leftByKubeRay == j.latest().Generation }
