package invariant

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// This file follows children that lose their owner, by a restore, an orphaning deletion or `kubectl replace`, and
// judges what becomes of them.

const originNameLabel = "ray.io/originated-from-cr-name"

// lineage is how a member came to be without an owner.
type lineage struct {
	// owner is the last controller that it had. A restored object has that of its original.
	owner *metav1.OwnerReference
	// orphaned means that a deletion has released it, and that nothing has owned it since.
	orphaned bool
	// hadHeir means that a successor of its last owner was there when all was at rest, or until the operator deleted it.
	hadHeir bool
}

// followOwners runs after a commit has been recorded.
func (m *Monitor) followOwners(commit *apiserver.Commit) {
	obj := commit.Object()
	known, owner := m.members[obj.GetUID()], metav1.GetControllerOfNoCopy(obj)
	name := commit.Kind.Name + "/" + obj.GetName()
	switch {
	case owner != nil && m.members[owner.UID] != nil:
		if known.owner != nil && known.owner.UID != owner.UID && commit.Kind != kinds.RayJob {
			known.family = m.members[owner.UID].family
		}
		known.lineage = lineage{owner: owner}
		m.lastOwners[name] = owner
	case commit.Old == nil && commit.Actor == world.Restorer:
		known.owner = m.lastOwners[name]
		m.giveToCronJob(obj)
	case commit.Old == nil && commit.Actor == apiserver.User && obj.GetLabels()[originNameLabel] != "":
		// A scenario may begin with what a restore has left.
		labels := obj.GetLabels()
		known.owner = &metav1.OwnerReference{Kind: labels[rayapi.OriginKindLabel], Name: labels[originNameLabel]}
	case commit.Actor == apiserver.GarbageCollector && commit.New != nil && !commit.Deletes():
		known.orphaned = known.owner != nil
	}
	if c := m.clusters.get(obj.GetUID()); c != nil {
		c.noteFinalizers(commit)
	}
	if commit.Old == nil && commit.Kind.IsRay() {
		m.inherit(obj)
	}
	if commit.Actor == apiserver.Operator && commit.Deletes() {
		m.checkOrphanIsKept(obj)
		m.blameForPods(obj)
	}
}

// giveToCronJob is for a restored job, which comes after the RayCronJob that will adopt it.
func (m *Monitor) giveToCronJob(obj client.Object) {
	if heir, isCronJob := m.heirOf(obj).(*rayv1.RayCronJob); isCronJob {
		owner := m.cronJobs.get(heir.UID)
		owner.jobs = append(owner.jobs, m.jobs.get(obj.GetUID()))
		slices.SortStableFunc(owner.jobs, func(a, b *job) int { return tickOf(a).Compare(tickOf(b)) })
	}
}

// heirOf returns the existing object that has the kind and the name of a child's last owner, or nil.
func (m *Monitor) heirOf(child client.Object) client.Object {
	return m.find(m.members[child.GetUID()].owner, child.GetNamespace())
}

// find goes by the kind and the name of a reference, which may be nil.
func (m *Monitor) find(owner *metav1.OwnerReference, namespace string) client.Object {
	if owner == nil || kinds.Named(owner.Kind) == nil {
		return nil
	}
	return m.API.Lookup(kinds.Named(owner.Kind), client.ObjectKey{Namespace: namespace, Name: owner.Name})
}

func isOwnerless(obj client.Object) bool { return metav1.GetControllerOfNoCopy(obj) == nil }

// inherit gives a new object the ownerless children of its predecessor. The operator may use them before it owns them.
func (m *Monitor) inherit(heir client.Object) {
	isHeirs := func(child client.Object) bool { return isOwnerless(child) && m.heirOf(child) == heir }
	switch heir := heir.(type) {
	case *rayv1.RayCluster:
		for _, obj := range apiserver.Labelled[*corev1.Pod](m.API, rayapi.ClusterLabel, heir.Name) {
			if rayapi.IsNode(obj) && isHeirs(obj) {
				m.movePod(obj, m.clusters.get(heir.UID))
			}
		}
		m.recallOriginal(m.clusters.get(heir.UID))
	case *rayv1.RayCronJob:
		for _, j := range m.jobs.all {
			if !j.gone && isHeirs(j.latest()) {
				m.cronJobs.get(heir.UID).jobs = append(m.cronJobs.get(heir.UID).jobs, j)
			}
		}
	default:
		for _, c := range m.clusters.all {
			if !c.gone && isHeirs(c.latest()) {
				m.moveCluster(c, heir)
			}
		}
	}
}

// movePod makes a pod part of another cluster. It keeps what is known of the pod that it is, or was restored from.
func (m *Monitor) movePod(obj *corev1.Pod, to *cluster) {
	var original, moved *pod
	for _, c := range m.clusters.all {
		for _, p := range c.pods.all {
			// With deterministic names, several heads that the operator made have had that one.
			if p.Name == obj.Name && (original == nil || p.madeByOperator) {
				original = p
			}
		}
		if p := c.pods.get(obj.UID); p != nil {
			moved = p
		}
	}
	moved.madeFrom = original.madeFrom
	to.pods.add(obj.UID, moved)
	if moved.notDeleted() {
		to.notDeleted[moved.group()]++
	}
	m.Ray.Adopted(obj, to.latest().UID)
}

// recallOriginal gives a cluster that was restored or applied again what is known of the last one of its name.
func (m *Monitor) recallOriginal(c *cluster) {
	isRestored := m.members[c.latest().UID].madeBy == world.Restorer
	for _, original := range m.clusters.all {
		if original == c || original.name() != c.name() {
			continue
		}
		if isRestored || len(c.pods.all) > 0 {
			c.original, c.storage, c.storageNamedBy = original, original.storage, original.storageNamedBy
		}
		if isRestored {
			c.written, c.hadTraffic, c.usersEdits = slices.Clone(original.written), original.hadTraffic, original.usersEdits
			c.admitted, c.emptied = original.admitted, original.emptied
		}
	}
}

func (m *Monitor) moveCluster(c *cluster, heir client.Object) {
	c.inherited = true
	if j := m.jobs.get(heir.GetUID()); j != nil && len(j.latest().Spec.ClusterSelector) == 0 {
		c.job, j.clusters = j, append(j.clusters, c)
	}
	s := m.services.get(heir.GetUID())
	if s == nil {
		return
	}
	earlier := c.service
	if earlier == nil && c.original != nil {
		earlier = c.original.service
	}
	if len(c.written) == 0 {
		c.written = c.versions[:1:1]
	}
	// What the cluster was made from, and was sent, is in the predecessor's versions.
	if earlier != nil && len(s.clusters) == 0 {
		s.versions, s.times = slices.Concat(earlier.versions, s.versions), slices.Concat(earlier.times, s.times)
	}
	if c.original != nil {
		c.born = c.original.born
	}
	c.service, s.clusters = s, append(s.clusters, c)
}

// checkOrphanIsKept judges the operator's deletion of an object.
func (m *Monitor) checkOrphanIsKept(obj client.Object) {
	known := m.members[obj.GetUID()]
	if !known.orphaned || known.stirred >= m.horizon() {
		return
	}
	if job, isJob := obj.(*rayv1.RayJob); isJob && m.cleanupAt(job, rayv1.DeleteSelf) != kernel.Forever {
		// It goes by its own policy, which checkJobDeletion judges.
		return
	}
	heir := m.heirOf(obj)
	if heir == nil || heir.GetUID() == known.owner.UID {
		m.failf(JustifiedDeletion, "the operator deleted %s/%s, which its user had orphaned in order to keep it",
			kinds.Of(obj).Name, obj.GetName())
	}
}

// blameForPods holds the operator to account for the pods of a cluster that it deletes, even if they have no owner.
func (m *Monitor) blameForPods(deleted client.Object) {
	if c := m.clusters.get(deleted.GetUID()); c != nil {
		for _, p := range c.pods.all {
			m.members[p.UID].hadHeir = true
		}
	}
}

// isAnotherJobsRecord reports whether a Secret holds diagnostics, and the job of that name is new and not restored.
func isAnotherJobsRecord(orphan, heir client.Object) bool {
	return orphan.GetLabels()["raykeeper.io/diagnostics"] != "" && heir.GetLabels()["velero.io/restore-name"] == ""
}

// unadopted finds a child that is still without an owner, although an object of its last owner's name is there.
func (m *Monitor) unadopted() *Unmet {
	for _, kind := range kinds.All {
		for _, obj := range m.API.Objects(kind).All() {
			if !isOwnerless(obj) || obj.GetDeletionTimestamp() != nil {
				continue
			}
			heir := m.heirOf(obj)
			if heir == nil || !kinds.Of(heir).IsRay() || heir.GetDeletionTimestamp() != nil {
				continue
			}
			dependsOnSpec := kind.Foreign || kind == kinds.NetworkPolicy || kind == kinds.DisruptionBudget || kind == kinds.Claim
			if isAnotherJobsRecord(obj, heir) || m.exempt(RetainedClaim, m.isRetained(obj)) ||
				m.exempt(UnreadOrphan, dependsOnSpec && m.isInvalid(heir)) {
				continue
			}
			m.cover(Adopted)
			m.members[obj.GetUID()].hadHeir = true
			return unmet(Adopted, "%s/%s has no owner, so it would outlive %s/%s",
				kind.Name, obj.GetName(), kinds.Of(heir).Name, heir.GetName())
		}
	}
	return first(m.clusters.all, m.checkFinalizer)
}

// hasNoHeir reports whether an object, or the one that owns it, lost its owner and never got another of that name.
func (m *Monitor) hasNoHeir(obj client.Object) bool {
	if owners := obj.GetOwnerReferences(); len(owners) > 0 {
		owner := m.find(&owners[0], obj.GetNamespace())
		return owner != nil && m.hasNoHeir(owner)
	}
	known := m.members[obj.GetUID()]
	return known.owner != nil && !known.hadHeir
}

func orphans(v *rayv1.RayCluster) bool {
	return slices.Contains(v.Finalizers, metav1.FinalizerOrphanDependents)
}

// isRestoredSidecar reports whether a pod is a head from a backup, which submits its job again as soon as it starts.
func (m *Monitor) isRestoredSidecar(pod *corev1.Pod) bool {
	isSubmitter := func(c corev1.Container) bool { return c.Name == rayapi.SubmitterContainer }
	return m.members[pod.UID].madeBy == world.Restorer && slices.ContainsFunc(pod.Spec.Containers, isSubmitter)
}

// runsOnOrphans reports whether a driver runs on the pods of a cluster that was deleted in order to keep them. Such a
// Ray has no address that the operator knows.
func (m *Monitor) runsOnOrphans(run *ray.Job) bool {
	return slices.ContainsFunc(m.clusters.all, func(c *cluster) bool {
		return c.pods.get(run.Via.Pod.UID) != nil && c.was(0, orphans)
	})
}

// noteFinalizers follows whether a cluster's user has removed its finalizers, and they have yet to come back.
func (c *cluster) noteFinalizers(commit *apiserver.Commit) {
	if commit.Old == nil || len(commit.Old.GetFinalizers()) == 0 {
		c.wentUnguarded = c.wentUnguarded && len(commit.Object().GetFinalizers()) == 0
	} else if commit.Actor == apiserver.User {
		c.wentUnguarded = commit.New == nil || len(commit.New.GetFinalizers()) == 0
	}
}

// checkFinalizer wants a cluster that has keys in Redis to have the finalizer that erases them.
func (m *Monitor) checkFinalizer(c *cluster) *Unmet {
	usesRedis := c.storage.Redis != "" && c.latest().Spec.GcsFaultToleranceOptions != nil
	if c.wentUnguarded && usesRedis && m.config.RedisCleanup && !c.deleted() && len(c.heads((*pod).usable)) > 0 {
		return unmet(NoLeaks, "raycluster/%s has lost its finalizer, so deleting it would leave its keys in Redis", c.name())
	}
	return nil
}

// checkRestoredRun hears that a job's entrypoint starts. A job whose original had one under way or finished at the
// backup may have succeeded, so it must not.
func (m *Monitor) checkRestoredRun(j *job) {
	if m.members[j.latest().UID].madeBy != world.Restorer {
		return
	}
	for _, original := range slices.Backward(m.jobs.all[:slices.Index(m.jobs.all, j)]) {
		if original.name() != j.name() {
			continue
		}
		saved := original.versions[max(slices.IndexFunc(original.versions, isBeingDeleted)-1, 0)]
		hadRun := saved.Status.JobStatus != "" && saved.Status.JobDeploymentStatus != rayv1.JobDeploymentSuspended
		hasItsCluster := slices.ContainsFunc(m.clusters.all, func(c *cluster) bool {
			isMadeForIt := c.latest().Labels[rayv1.OriginNameLabel] == j.name()
			return isMadeForIt && m.members[c.latest().UID].madeBy == world.Restorer
		})
		// Without its record and without a cluster, a job is a new one. That is how a user runs it again.
		isNewOne := j.finalizerDropped != never && !hasItsCluster
		if hadRun && saved.Annotations["raykeeper.io/attempt"] != "" && !saved.Spec.Suspend && !isNewOne {
			m.failf(OneRun, "rayjob/%s had run before its backup, and runs again after the restore", j.name())
		}
		return
	}
}

func isBeingDeleted(v *rayv1.RayJob) bool { return v.DeletionTimestamp != nil }

// wasJustRestored reports whether a job is from a backup, and has no attempt but the one whose outcome is unknown.
func (m *Monitor) wasJustRestored(j *job) bool {
	return m.members[j.latest().UID].madeBy == world.Restorer && len(j.attempts) == 1 && j.current().id == ""
}

// serviceOf returns the service that owns an object, or that is to adopt it, or nil.
func (m *Monitor) serviceOf(obj client.Object) *service {
	if heir := m.heirOf(obj); heir != nil && isOwnerless(obj) {
		return m.services.get(heir.GetUID())
	}
	return m.services.ownerOf(obj)
}

// isLivingHeadOf is false for a restored head and a cluster that has gone. That head is meant for the restored cluster.
func (m *Monitor) isLivingHeadOf(c *cluster, head *pod) bool {
	isSuccessors := c.gone && m.members[head.UID].madeBy == world.Restorer
	return head.exists() && !rayapi.IsDead(head.Pod) && !isSuccessors
}
