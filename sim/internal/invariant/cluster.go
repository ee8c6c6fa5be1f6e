package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// cluster is what is known of one RayCluster.
type cluster struct {
	// budgetDue is when the operator must have noticed that a disruption budget has gone.
	budgetDue time.Duration
	history[*rayv1.RayCluster]
	revisions revisions
	// job or service is its owner, if it has one.
	job     *job
	service *service
	// original is the cluster of the same name that it was restored from, or whose pods it has inherited.
	original *cluster
	// inherited means that it was made for a predecessor of its owner.
	inherited bool
	// wentUnguarded means that its user has removed its finalizers, and that none has come back.
	wentUnguarded bool
	// pods holds every head and worker that it has ever had.
	pods  registry[*pod]
	blows []blow
	// notDeleted counts the pods that have not been deleted, by group.
	notDeleted map[string]int
	// written holds the versions whose spec the operator wrote, and born is the horizon of the first.
	written []*rayv1.RayCluster
	born    time.Duration
	// admitted means that the queue manager has written to the cluster itself.
	admitted bool
	// usersEdits holds the versions before and after each of the user's edits to its spec.
	usersEdits [][2]*rayv1.RayCluster
	// leftByKubeRay means that the operator has taken it over.
	leftByKubeRay bool
	// lastOfKubeRay is the version that KubeRay left, and takenOver the first that the operator wrote afterwards.
	lastOfKubeRay, takenOver *rayv1.RayCluster
	// cleanupFailed means that the Job that was to erase its keys has failed.
	cleanupFailed bool
	// lostBinding means that the user has deleted its RoleBinding.
	lostBinding bool
	// choices holds the workers that scaling down has spared, until it is known whether they went too.
	choices []choice
	// lostWarning means that a fault struck the removal of its finalizer. The operator warns of keys that it leaves in
	// Redis only after that write has succeeded, so the warning may rightly be missing.
	lostWarning bool
	// creations are the times of the operator's pod creations since the last disturbance, and exits
	// those at which a container has failed.
	creations, exits []time.Duration
	headDied         time.Duration
	// storage is where its last head kept Ray's state, and storageNamedBy the version which that head was made from.
	storage        ray.Storage
	storageNamedBy *rayv1.RayCluster
	// erased means that its keys were erased, so that any under its namespace are a later cluster's.
	erased bool

	// serving lists the times at which Ray ran all its applications.
	serving []servingPeriod
	// emptied means that the last Serve config that it took declares no application.
	emptied bool
	// hadTraffic is when clients were last led to it.
	hadTraffic time.Duration
	// lastMove is like lastStep, and also counts the moves whose size and pace are not judged.
	lastMove time.Duration
	// lastStep is when an incremental upgrade last changed its share, and formerShare what it had before it last lost
	// some.
	lastStep    time.Duration
	formerShare int32
	// capacity is the percentage of replicas in the last Serve config that it took.
	capacity float64
	// lastConfig is the last Serve config that it took.
	lastConfig sentConfig
	// shrunk is when it last took a lower capacity.
	shrunk time.Duration
	// replaces is the cluster in whose place it was made, because of the node of that one's head.
	replaces *cluster
	// headWasLost means that a head of its has been on a node that Kubernetes found silent.
	headWasLost bool
	// replicas holds how many each deployment has had running since replicasSince.
	replicas      map[string]int
	replicasSince time.Duration
}

func (c *cluster) name() string { return c.latest().Name }

func (c *cluster) revisionOf(version *rayv1.RayCluster) revision {
	return c.revisions.of(version, &version.Spec)
}

// clusterNamed returns the latest cluster to have had a name, or nil.
func (m *Monitor) clusterNamed(name string) *cluster {
	for _, c := range slices.Backward(m.clusters.all) {
		if c.name() == name {
			return c
		}
	}
	return nil
}

func (m *Monitor) clusterChanged(commit *apiserver.Commit, obj *rayv1.RayCluster) {
	if commit.Old == nil {
		m.clusters.add(obj.UID, &cluster{
			revisions: revisions{}, notDeleted: map[string]int{}, job: m.jobs.ownerOf(obj), service: m.services.ownerOf(obj),
			born: m.horizon(), headDied: never, hadTraffic: never, lastStep: never, lastMove: never,
		})
	}
	c := m.clusters.get(obj.UID)
	c.record(commit)
	if commit.Actor == apiserver.KubeRay {
		c.leftByKubeRay, c.lastOfKubeRay, c.takenOver = true, obj, nil
	} else if commit.Actor == apiserver.Operator && c.leftByKubeRay && c.takenOver == nil {
		c.takenOver = obj
	}
	c.admitted = c.admitted || commit.Actor == apiserver.QueueManager
	if commit.Actor == apiserver.User && editsSpec(commit) {
		c.usersEdits = append(c.usersEdits, [2]*rayv1.RayCluster{commit.Old.(*rayv1.RayCluster), obj})
	}
	if commit.Actor != apiserver.Operator {
		return
	}
	switch {
	case commit.Old == nil:
		c.written = append(c.written, obj)
		m.clusterCreated(c)
	case commit.Deletes():
		m.clusterDeleted(c)
	case editsSpec(commit):
		if old := commit.Old.(*rayv1.RayCluster); !c.noteWritten(old, obj) {
			m.checkOwnership(c, old, obj)
		} else {
			m.checkRemake(c, old, obj)
		}
	}
	if commit.Old != nil && commit.New != nil {
		m.checkClusterStatus(c, commit.Old.(*rayv1.RayCluster), obj)
	}
	conditions := obj.Status.Conditions
	saysItHasPods := isTrue(conditions, rayv1.ConditionReady) || isTrue(conditions, rayv1.ConditionClusterSuspending)
	if saysItHasPods && isTrue(conditions, rayv1.ConditionClusterSuspended) {
		m.failf(CoherentStatus, "raycluster/%s says that it is suspended, and also that it is ready or suspending", obj.Name)
	}
}

func (m *Monitor) clusterCreated(c *cluster) {
	switch {
	case c.service != nil:
		m.checkRolloutCause(c.service, c)
		m.checkStartParams(c.latest())
	case c.job != nil:
		c.job.clusters = append(c.job.clusters, c)
	}
}

func (m *Monitor) clusterDeleted(c *cluster) {
	m.cover(JustifiedDeletion)
	switch {
	case c.service != nil:
		m.checkRetirement(c.service, c)
	case c.job != nil:
		m.checkShutdown(c.job, c)
	default:
		m.checkIdleEnd(c, c.latest(), rayv1.IdleTerminationDelete)
	}
}

// checkOwnership judges the operator's edit to a cluster's spec.
func (m *Monitor) checkOwnership(c *cluster, old, obj *rayv1.RayCluster) {
	m.cover(FieldsKeepOwner)
	resumed := obj.Spec
	if resumed.IdleSuspend = old.Spec.IdleSuspend; isOn(obj.Spec.IdleSuspend) && encode(&resumed) == encode(&old.Spec) {
		m.checkIdleEnd(c, old, rayv1.IdleTerminationSuspend)
		return
	}
	if c.job == nil && c.service == nil {
		m.failf(FieldsKeepOwner, "the operator changed the spec of raycluster/%s, which is its user's", obj.Name)
	}
	for i := range old.Spec.WorkerGroupSpecs {
		before := &old.Spec.WorkerGroupSpecs[i]
		after := groupOf(&obj.Spec, before.GroupName)
		// A suspended cluster has no autoscaler, and comes back with the size that its queue admits.
		isAutoscaled := isOn(old.Spec.EnableInTreeAutoscaling) && !isSuspended(&old.Spec)
		if after != nil && isAutoscaled && !sameScaling(before, after) {
			m.failf(FieldsKeepOwner,
				"the operator overwrote the autoscaler's replicas or workersToDelete in group %s of raycluster/%s",
				before.GroupName, obj.Name)
		}
	}
	if c.job != nil {
		m.checkWorkersSuspended(c.job, c)
	}
	if c.service != nil {
		m.checkOthersEntries(c, old, obj)
		m.checkStartParams(obj)
	}
	ownerAsksForAChange := c.service != nil && len(c.service.edits(c.born, admissionOf)) > 1
	if !c.admitted || ownerAsksForAChange {
		return
	}
	if admissionOf(&old.Spec) != admissionOf(&obj.Spec) {
		m.failf(FieldsKeepOwner, "the operator undid what the queue manager wrote to raycluster/%s", obj.Name)
	}
}

// sameScaling compares the fields that Ray's autoscaler writes.
func sameScaling(a, b *rayv1.WorkerGroupSpec) bool {
	return ptr.Equal(a.Replicas, b.Replicas) &&
		slices.Equal(a.ScaleStrategy.WorkersToDelete, b.ScaleStrategy.WorkersToDelete)
}

// admission is what a queue manager writes.
type admission struct{ suspended, selects, tolerates bool }

func admissionOf(spec *rayv1.RayClusterSpec) admission {
	head := &spec.HeadGroupSpec.Template.Spec
	return admission{
		isOn(spec.Suspend), head.NodeSelector[world.FlavorLabel] != "",
		slices.ContainsFunc(head.Tolerations, func(t corev1.Toleration) bool { return t.Key == world.FlavorLabel }),
	}
}

// related reports whether the operator made both clusters for one object.
func (c *cluster) related(other *cluster) bool {
	sameService := c.service != nil && c.service == other.service
	sameJob := c.job != nil && c.job == other.job
	return c == other || sameService || sameJob
}

func (m *Monitor) headCameUp(head *ray.Node) {
	c := m.clusters.get(head.Cluster)
	if c == nil {
		return
	}
	c.storage, c.storageNamedBy = head.Session.Storage, c.versions[0]
	if p := c.pods.get(head.Pod.UID); p != nil {
		c.storageNamedBy = p.madeFrom[0]
	}
	other := m.sessionOwners[head.Session]
	m.sessionOwners[head.Session] = c
	isSibling := other != nil && other != c && c.related(other)
	if isSibling && m.Ray.Head(other.latest().UID) != nil {
		m.failf(ValidIdentities,
			"the running clusters %s and %s share one GCS storage, so each takes the other's state for its own",
			other.name(), c.name())
	}
}

func (m *Monitor) storageErased(event ray.Event) {
	m.cover(OrderedTeardown)
	erased := m.clusterNamed(event.Detail)
	if event.Node == nil {
		if erased != nil && erased.storage == event.Storage {
			erased.erased = true
		}
		return
	}
	if writer := m.clusters.get(event.Node.Cluster); writer != nil && erased != nil && writer.related(erased) {
		m.failf(OrderedTeardown, "the keys of raycluster/%s were erased from Redis while head %s was still writing them",
			event.Detail, event.Node.Pod.Name)
	}
}
