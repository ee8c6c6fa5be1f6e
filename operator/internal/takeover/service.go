package takeover

import (
	"encoding/json"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/inplace"
	"github.com/raykeeper/raykeeper/operator/internal/spechash"
)

// A RayService's cluster carries stamps: annotations that say what it was made from. This file decides what they should
// be for a cluster that has KubeRay's, which cannot be compared, and for one that has lost them, as to `kubectl
// replace`. The evidence is, in this order:
//
//  1. The cluster's own stamps.
//  2. Their backup, in the Secret that holds the cluster's Serve configs.
//  3. What the last reconcile concluded, ours or KubeRay's, if the spec has not been edited since.
//  4. The cluster's live spec. That proves a match, but not a mismatch, since webhooks and queue managers write it too.
//
// Without evidence an active cluster is neither replaced nor called up to date, until the next edit to the spec.

// ServiceClusterMatch is how a RayService's cluster stands to the service's spec.
type ServiceClusterMatch struct {
	// Fits means that the cluster can be brought to the spec in place.
	Fits bool
	// Unverified means that it may fit after all: it differs from the spec, and nothing says who made it differ.
	Unverified bool
	// EditsHeld means that the spec has not been edited since the cluster was taken over. Until it is, an earlier edit
	// that KubeRay ignored is not acted on.
	EditsHeld bool
}

// ServiceCluster is a cluster that a RayService's status names, with the evidence about it.
type ServiceCluster struct {
	// Service must have the status that was stored before this reconcile.
	Service  *rayv1.RayService
	Template *inplace.Template
	// Upgrades means that the spec is valid, and that its strategy makes new clusters.
	Upgrades bool

	Cluster *rayv1.RayCluster
	// Backup is what ServiceClusterBackup last returned for the cluster, if that was stored.
	Backup []byte
}

// ServiceClusterBackup returns a copy of a cluster's stamps, to be stored on another object.
func ServiceClusterBackup(cluster *rayv1.RayCluster) []byte {
	stamps := map[string]string{}
	for _, key := range inplace.Stamps {
		if value, has := cluster.Annotations[key]; has {
			stamps[key] = value
		}
	}
	backup, err := json.Marshal(stamps)
	utilruntime.Must(err)
	return backup
}

// ServiceClusterLacksStamps reports whether Adopt will need the backup, which then must not come from a stale cache.
func ServiceClusterLacksStamps(cluster *rayv1.RayCluster) bool {
	return cluster.Annotations[rayv1.ClusterHashAnnotation] == ""
}

// Adopt returns a copy of the cluster with the labels and annotations that it should have, and its match. If they
// differ from the cluster's, they must be stored before the service's status is, which overwrites some of the evidence.
func (s ServiceCluster) Adopt() (*rayv1.RayCluster, ServiceClusterMatch) {
	adopted := *s.Cluster
	adopted.Labels, adopted.Annotations = map[string]string{}, map[string]string{}
	if s.Cluster.Labels[rayv1.OriginNameLabel] == "" || s.Cluster.Labels[rayv1.OriginKindLabel] == "" {
		maps.Copy(adopted.Labels, s.Template.Cluster.Labels)
	}
	maps.Copy(adopted.Labels, s.Cluster.Labels)

	var applied inplace.Fields
	switch hash := spechash.Hash(s.Cluster.Annotations[rayv1.ClusterHashAnnotation]); {
	case hash.Own():
		applied = s.fillInStamps(&adopted)
	case hash == "":
		s.restoreStamps(&adopted)
		applied = inplace.StampedOn(&adopted)
	default:
		// A backup is from before KubeRay last had the cluster. Only where its proxies run is still true.
		maps.Copy(adopted.Annotations, s.backup())
		maps.Copy(adopted.Annotations, s.Cluster.Annotations)
		adopted.Annotations[rayv1.VersionAnnotation] = s.Template.Cluster.Annotations[rayv1.VersionAnnotation]
		s.inferStamps(&adopted, true)
		applied = inplace.StampedOn(&adopted)
	}

	match := ServiceClusterMatch{Fits: s.Template.Fits(&adopted), EditsHeld: applied.HeldAt == s.Service.Generation}
	match.Unverified = applied.Unverified && match.EditsHeld
	return &adopted, match
}

// fillInStamps covers a cluster that has its hash, and may have lost another stamp. It returns the applied fields,
// which each poll would otherwise decode twice.
func (s ServiceCluster) fillInStamps(adopted *rayv1.RayCluster) inplace.Fields {
	maps.Copy(adopted.Annotations, s.backup())
	maps.Copy(adopted.Annotations, s.Cluster.Annotations)
	applied := inplace.StampedOn(adopted)
	if applied.Groups == nil {
		applied = s.Template.Fields.AsFoundIn(&adopted.Spec)
		applied.Stamp(adopted)
	}
	return applied
}

// restoreStamps also puts back what the cluster had inherited from the service, since that shapes its pods.
func (s ServiceCluster) restoreStamps(adopted *rayv1.RayCluster) {
	if backup := s.backup(); len(backup) > 0 {
		maps.Copy(adopted.Annotations, s.Template.InheritedAnnotations())
		maps.Copy(adopted.Annotations, s.Cluster.Annotations)
		maps.Copy(adopted.Annotations, backup)
		return
	}
	maps.Copy(adopted.Annotations, s.Template.Cluster.Annotations)
	maps.Copy(adopted.Annotations, s.Cluster.Annotations)
	s.inferStamps(adopted, s.upToDateCondition() == nil)
}

func (s ServiceCluster) backup() (stamps map[string]string) {
	if json.Unmarshal(s.Backup, &stamps) != nil || !spechash.Hash(stamps[rayv1.ClusterHashAnnotation]).Own() {
		return nil
	}
	return stamps
}

// inferStamps stamps a cluster from the last reconcile's conclusion, or else from its live spec.
func (s ServiceCluster) inferStamps(adopted *rayv1.RayCluster, fromKubeRay bool) {
	groups := len(adopted.Spec.WorkerGroupSpecs)
	if s.wasFoundToFit(fromKubeRay) {
		inplace.StampHash(adopted, s.Template.Hash(groups), min(groups, s.Template.Groups()))
	} else {
		inplace.StampHash(adopted, spechash.OfServiceCluster(&adopted.Spec, groups), groups)
	}

	applied := s.Template.Fields.AsFoundIn(&adopted.Spec)
	switch {
	case fromKubeRay && !s.wasEdited():
		// KubeRay passes no replica counts or tolerations on, and the user has not asked for them again.
		applied.HeldAt = s.Service.Generation
	case !fromKubeRay && s.isActive() && !s.Template.Fits(adopted):
		applied.HeldAt, applied.Unverified = s.Service.Generation, true
	}
	applied.Stamp(adopted)
}

// wasFoundToFit reports whether the last reconcile saw the current spec, and took this cluster for the one that has it.
func (s ServiceCluster) wasFoundToFit(byKubeRay bool) bool {
	status := &s.Service.Status
	switch {
	case s.wasEdited(), !s.Upgrades, conditions.IsTrue(status.Conditions, rayv1.ConditionRollbackInProgress):
		return false
	case s.mayKeepAClusterThatDiffers():
		return false
	case status.PendingServiceStatus.RayClusterName != "":
		// Both operators drop a pending cluster that does not fit.
		return !s.isActive()
	default:
		// KubeRay would have named a pending cluster. We may have been kept from that, and then say so.
		return byKubeRay || conditions.IsTrue(status.Conditions, rayv1.ConditionUpToDate)
	}
}

// mayKeepAClusterThatDiffers is true of a service that a queue holds, or has just admitted to other nodes. Its one
// cluster is not dropped for differing from the spec, but is started again with it.
func (s ServiceCluster) mayKeepAClusterThatDiffers() bool {
	upToDate := s.upToDateCondition()
	if upToDate == nil {
		return false
	}
	// A request that failed replaces the reason, so the cluster's nodes are compared as well.
	isRestarting := upToDate.Reason == string(rayv1.ReasonRestarting) || s.Template.IsAdmittedElsewhere(s.Cluster)
	return isRestarting || ptr.Deref(s.Service.Spec.RayClusterSpec.Suspend, false)
}

func (s ServiceCluster) wasEdited() bool {
	return s.Service.Generation > s.Service.Status.ObservedGeneration
}

func (s ServiceCluster) isActive() bool {
	return s.Service.Status.ActiveServiceStatus.RayClusterName == s.Cluster.Name
}

// upToDateCondition is nil in a status that KubeRay wrote.
func (s ServiceCluster) upToDateCondition() *metav1.Condition {
	return conditions.Find(s.Service.Status.Conditions, rayv1.ConditionUpToDate)
}
