package rollout

import (
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/serveconfig"
)

// This file decides when a service leaves a cluster because of the node that its head is on. A cluster cannot replace
// a head on a lost node, which may still be running. So the service gets a new cluster, with storage of its own.
//
// An upgrade that is due anyway does that. Otherwise a replacement is made, which is like the active cluster. So no
// loss of a node rolls out a spec that was aborted, is held, or is kept back by the strategy None.

// NodeState is what is known of the node that a head is on.
type NodeState int

// The states of a head's node.
const (
	NodeInUse NodeState = iota
	// NodeUnknown means that it could not be read.
	NodeUnknown
	// NodeDraining means that it is being drained, and that the head's disruption budget holds that up.
	NodeDraining
	NodeLost
)

func (c *Cluster) mustLeaveNode() bool { return c.HeadNode == NodeDraining || c.HeadNode == NodeLost }

// needsReplacement reports whether the active cluster has to be left, and no upgrade is going to do that.
func (o *Observation) needsReplacement(active, pending *Cluster) bool {
	return active.mustLeaveNode() && !active.OwnStore.Exists() && o.staysAsItIs(active, pending)
}

func (o *Observation) staysAsItIs(cluster, pending *Cluster) bool {
	return o.takesSpecInPlace(cluster) || cluster.Match.Unverified || o.guardsAgainstSpec(cluster, pending)
}

// keepsReplacement drops a replacement once the active cluster is well again, as after a partition.
func (o *Observation) keepsReplacement(active, pending *Cluster) bool {
	hasRecovered := active.HeadNode == NodeInUse && active.Ray != nil && active.Ray.AllRun()
	// A replacement has no promotion of its own.
	return !hasRecovered && o.staysAsItIs(pending, &Cluster{})
}

func (o *Observation) replace(active, pending Cluster) clusters {
	return clusters{
		phase: phaseBeside(&active), active: active, pending: pending, replacing: true,
		activeFollowsSpec: o.takesSpecInPlace(&active),
	}
}

// whyNoReplacement is for a cluster that fits the spec, and so would have been replaced if it could be.
func whyNoReplacement(active *Cluster) obstacle.Obstacle {
	if active.mustLeaveNode() {
		return active.OwnStore
	}
	return obstacle.Obstacle{}
}

// leavesAtOnce reports whether the steps of an incremental upgrade are skipped, since the active cluster cannot be
// resized and may answer nothing.
func (o *Observation) leavesAtOnce(chosen *clusters) bool {
	if chosen.replacing {
		return chosen.active.HeadNode != NodeDraining && chosen.active.HeadNode != NodeUnknown
	}
	isFree := chosen.phase == Upgrading && !o.guardsAgainstSpec(&chosen.active, &chosen.pending)
	return isFree && chosen.active.HeadNode == NodeLost
}

// takesUpRoomInVain finds a cluster that has lost its head and answers nothing, and whose workers keep its successor
// from starting. Workers that fail on live nodes tell that from a control plane which has lost sight of every node.
func (o *Observation) takesUpRoomInVain(active, pending *Cluster) bool {
	isDead := active.HeadNode == NodeLost && active.ReadyPod == "" && active.Workers.FailWithoutHead
	// The node may yet return, and a successor without a Serve config is known never to serve.
	hasNoConfig := pending.Marks.Replaces == "" && o.Spec.Serve.Err != nil || o.lacksConfigOf(active, pending)
	return isDead && pending.Exists() && LacksRoom(pending.Waiting.Reason) && !hasNoConfig
}

// LacksRoom reports whether the reason for which a cluster waits can be mended by another one giving up its pods.
func LacksRoom(reason rayv1.Reason) bool {
	return reason == rayv1.ReasonUnschedulable || reason == rayv1.ReasonQuotaExceeded
}

// lacksConfigOf reports whether a replacement cannot have the spec's Serve config, and does not know the active one's.
func (o *Observation) lacksConfigOf(active, pending *Cluster) bool {
	spec := o.Spec.Serve
	takesSpecs := o.takesSpecInPlace(pending) && spec.Err == nil && !active.History.Refuses(spec)
	isBlank := pending.History == (serveconfig.History{}) && !pending.HistoryUnreadable.Exists()
	return pending.Marks.Replaces != "" && isBlank && !takesSpecs && active.History.Accepted != ""
}

// passOnConfig starts a replacement's history with the config that the active cluster has. It is then sent that, like a
// head that has restarted.
func (o *Observation) passOnConfig(plan *Plan) {
	if plan.Replacing && o.lacksConfigOf(&plan.Active.Cluster, &plan.Pending.Cluster) {
		history := serveconfig.History{Accepted: plan.Active.History.Accepted}
		plan.Pending.Delivery = serveconfig.Step{Action: serveconfig.Record, History: history}
	}
}
