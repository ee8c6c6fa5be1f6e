package invariant

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/foreign"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/invariant/rendered"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds what the operator creates to the promises of package rendered.

func (m *Monitor) promised(v *rayv1.RayCluster) rendered.Cluster {
	view := rendered.Cluster{RayCluster: v, Config: &m.config}
	for _, earlier := range m.clusters.all {
		if uid := earlier.latest().UID; uid != v.UID && earlier.name() == v.Name {
			m.noteInheritance(&view, uid)
		}
	}
	return view
}

// noteInheritance looks for a head or a certificate authority that a cluster has taken over from an earlier one.
func (m *Monitor) noteInheritance(view *rendered.Cluster, earlier types.UID) {
	usesItsKeys := func(p *pod) bool {
		wasTurnedAway := p.byOperator && p.readyUntil == never && m.clusters.get(view.UID).mayHaveOnlyOneHead()
		return p.Annotations[rayv1.StorageNamespaceAnnotation] == string(earlier) && !wasTurnedAway
	}
	if c := m.clusters.get(view.UID); c != nil && len(c.heads(usesItsKeys)) > 0 {
		view.KeysFrom = earlier
	}
	for _, certificate := range apiserver.All[*foreign.Certificate](m.API) {
		if certificate.Spec.SecretName == view.Name+"-ca-secret-"+string(earlier)[:8] {
			view.AuthorityFrom = earlier
		}
	}
}

// conforms wants a new object to be right for one of the versions that it may have been made from.
func conforms[T client.Object](m *Monitor, made client.Object, sources []T, check func(T) error) {
	m.cover(AsDeclared)
	var err error
	for _, source := range sources {
		if err = check(source); err == nil {
			return
		}
	}
	m.failf(AsDeclared, "%s/%s is not as its spec asks: %v", kinds.Of(made).Name, made.GetName(), err)
}

func (m *Monitor) checkNewPod(p *pod) {
	check := func(v *rayv1.RayCluster) error { return m.promised(v).CheckNewPod(p.Pod) }
	conforms(m, p.Pod, p.madeFrom, check)
}

// checkCreation judges an object other than a pod that the operator has created.
func (m *Monitor) checkCreation(commit *apiserver.Commit) {
	horizon := m.horizon()
	switch obj := commit.New.(type) {
	case *rayv1.RayCluster:
		if j := m.jobs.ownerOf(obj); j != nil {
			m.checkIsWanted(j, obj)
			conforms(m, obj, j.since(horizon), m.promised(obj).CheckMadeForJob)
		} else if s := m.services.ownerOf(obj); s != nil {
			conforms(m, obj, s.since(horizon), func(v *rayv1.RayService) error { return m.checkServicesCluster(s, v, obj) })
		}
	case *batchv1.Job:
		m.checkNewBatchJob(obj)
	case *corev1.PersistentVolumeClaim:
		if c := m.clusterNamed(obj.Labels[rayapi.ClusterLabel]); c != nil {
			conforms(m, obj, c.since(horizon), func(v *rayv1.RayCluster) error { return m.promised(v).CheckNewClaim(obj) })
		}
	}
}

func (m *Monitor) checkServicesCluster(s *service, v *rayv1.RayService, made *rayv1.RayCluster) error {
	active := s.clusterNamed(v.Status.ActiveServiceStatus.RayClusterName)
	replaced := m.clusters.get(made.UID).replaces
	if isCopy := replaced != nil && !s.fits(replaced, v); isCopy {
		// checkReplacement compares it with the original.
		return nil
	}
	if !m.isIncremental(v) || v.Status.ActiveServiceStatus.RayClusterName == "" {
		return m.promised(made).CheckMadeForService(v, false)
	}
	// A cluster that traffic moves to in steps starts small, unless the active one has just gone or lost its head.
	err := m.promised(made).CheckMadeForService(withoutMinimums(v), true)
	if err != nil && (active == nil || active.headWasLost || replaced != nil) {
		return m.promised(made).CheckMadeForService(v, false)
	}
	return err
}

// withoutMinimums returns a service as its new cluster starts: with no worker at all if the old one has to make room.
func withoutMinimums(v *rayv1.RayService) *rayv1.RayService {
	if ptr.Deref(stepsOf(v).MaxUnavailablePercent, 0) == 0 {
		return v
	}
	v = v.DeepCopy()
	for i := range v.Spec.RayClusterSpec.WorkerGroupSpecs {
		v.Spec.RayClusterSpec.WorkerGroupSpecs[i].MinReplicas = new(int32(0))
	}
	return v
}

func (m *Monitor) checkNewBatchJob(batch *batchv1.Job) {
	if c := m.clusters.ownerOf(batch); c != nil {
		conforms(m, batch, c.since(m.horizon()), func(v *rayv1.RayCluster) error {
			return m.promised(v).CheckRedisCleanup(batch)
		})
	}
	j := m.jobs.ownerOf(batch)
	if j == nil {
		return
	}
	m.checkIsWanted(j, batch)
	var targets []*rayv1.RayCluster
	for _, c := range m.clusters.all {
		if c.name() == j.latest().Status.RayClusterName {
			targets = slices.Concat(targets, c.since(m.horizon()))
		}
	}
	conforms(m, batch, j.since(m.horizon()), func(v *rayv1.RayJob) (err error) {
		for _, target := range targets {
			if err = m.promised(target).CheckSubmitter(batch, v); err == nil {
				break
			}
		}
		return err
	})
}
