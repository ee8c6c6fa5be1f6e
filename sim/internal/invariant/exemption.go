package invariant

// Exemption names one case in which a property is not asked of one object. Nothing else may excuse the operator.
type Exemption string

// The exemptions. Exemptions says what each allows.
const (
	FailingPods             Exemption = "failingPods"
	TimerDue                Exemption = "timerDue"
	PruningProbe            Exemption = "pruningProbe"
	DeletedWithoutFinalizer Exemption = "deletedWithoutFinalizer"
	RayOutOfReach           Exemption = "rayOutOfReach"
	CutOffDriver            Exemption = "cutOffDriver"
	ForeignFinalizer        Exemption = "foreignFinalizer"
	RetainedClaim           Exemption = "retainedClaim"
	UnclaimedSecret         Exemption = "unclaimedSecret"
	Orphaned                Exemption = "orphaned"
	UnreadOrphan            Exemption = "unreadOrphan"
	RestoredSidecar         Exemption = "restoredSidecar"
	KeysWithoutFinalizer    Exemption = "keysWithoutFinalizer"
	InheritedKeys           Exemption = "inheritedKeys"
	MovedKeys               Exemption = "movedKeys"
	LostWarning             Exemption = "lostWarning"
	KeptByKubeRay           Exemption = "keptByKubeRay"
	UpgradeBegunByKubeRay   Exemption = "upgradeBegunByKubeRay"
	PrunedReason            Exemption = "prunedReason"
	MissingGang             Exemption = "missingGang"
	NoSharedListener        Exemption = "noSharedListener"
	LeftoverRoute           Exemption = "leftoverRoute"
	ClusterEditedByHand     Exemption = "clusterEditedByHand"
	ChildEditedByHand       Exemption = "childEditedByHand"
	UnwatchedChild          Exemption = "unwatchedChild"
	KeptAddress             Exemption = "keptAddress"
	KeptChild               Exemption = "keptChild"
	RenamedService          Exemption = "renamedService"
	LostJobAgent            Exemption = "lostJobAgent"
	HeldByTakeover          Exemption = "heldByTakeover"
	ConfigLostWithKubeRay   Exemption = "configLostWithKubeRay"
	EntryOfUnknownOrigin    Exemption = "entryOfUnknownOrigin"
)

// Allowance is what one exemption allows.
type Allowance struct {
	Name Exemption
	// From is the property that is not asked.
	From   Property
	Allows string
}

// Exemptions is the table of all exemptions, which docs/invariants.md repeats. Each has a test in package simulation,
// with a story that needs it and a wrongdoing just outside it.
var Exemptions = []Allowance{
	{FailingPods, BoundedChurn, "Writes about a cluster whose own pods keep failing, and about its job or service"},
	{TimerDue, BoundedChurn, "Writes about a job or service whose own deadline, TTL or timeout has just passed"},
	{PruningProbe, BoundedChurn, "After a restart, a status write that KubeRay's CRDs prune to no change"},
	{DeletedWithoutFinalizer, Stopped, "A driver whose job went just after, or because, the user removed its finalizer"},
	{RayOutOfReach, Stopped, "A driver whose own Ray could not be reached, if its job says so or has gone"},
	{CutOffDriver, OneRun, "Giving up on, and retrying, a job whose head or driver runs on in a partition"},
	{ForeignFinalizer, DeletionEnds, "An object that waits for somebody else's finalizer, and what it owns"},
	{RetainedClaim, NoLeaks, "The claim of a cluster whose storage has the policy `Retain`"},
	{UnclaimedSecret, NoLeaks, "A Secret that cert-manager issued for a cluster which made no pod afterwards"},
	{Orphaned, NoLeaks, "What an orphaning deletion keeps, if no later object of that name takes it over"},
	{
		UnreadOrphan,
		Adopted,
		"An ownerless policy, budget, claim or other project's object, while the spec of its next owner is invalid",
	},
	{RestoredSidecar, OneRun, "A run that a restored head pod starts by itself, with its sidecar submitter"},
	{KeysWithoutFinalizer, NoLeaks, "Keys in Redis of a cluster that went just after its user removed its finalizer"},
	{InheritedKeys, NoLeaks, "Keys in Redis that another cluster has used too"},
	{MovedKeys, NoLeaks, "Keys in Redis that the cluster's spec no longer names"},
	{LostWarning, NoLeaks, "A missing event, if a fault or a restart came between its cause and its recording"},
	{
		KeptByKubeRay,
		NoLeaks,
		"A Service of KubeRay's that is no longer needed; " +
			"no `onFailure` for a job that it ended without Ray's verdict, until that is edited",
	},
	{UpgradeBegunByKubeRay, CausedRollout, "With upgrades off, moving to a pending cluster that KubeRay made"},
	{PrunedReason, WaitingExplained, "A job or service that gives no reason, since KubeRay's CRDs have no field for it"},
	{
		MissingGang,
		WaitingExplained,
		"A job that says `DependencyMissing` of unschedulable pods, if its PodGroup is missing",
	},
	{NoSharedListener, RolloutsSettle, "A rollout that waits, and says so, while its shared Gateway lacks the listener"},
	{LeftoverRoute, RolloutsSettle, "A route that outlasts its strategy while the active cluster cannot take its share"},
	{ClusterEditedByHand, EditsLand, "A service's cluster that differs from the service because the user edited it"},
	{ChildEditedByHand, EditsLand, "A Service or another child that differs from the spec because the user edited it"},
	{UnwatchedChild, EditsLand, "A deleted PodGroup, Certificate, Route or budget that waits for the next look at it"},
	{KeptAddress, EditsLand, "An edited Service that keeps its cluster IP, or its lack of one"},
	{
		KeptChild,
		NoLeaks,
		"A Secret, claim, certificate, account, role or PodGroup whose option was removed, until its cluster goes",
	},
	{RenamedService, EditsLand, "A head Service under its former name, and the pods that still use that"},
	{
		LostJobAgent,
		JobsEnd,
		"Before Ray 2.48, a job that may be on a worker and stays `Running` after the warning `FailedToReachJobAgent`",
	},
	{HeldByTakeover, EditsLand, "What KubeRay left undone, until the next edit to that object's spec"},
	{
		ConfigLostWithKubeRay,
		RolloutsSettle,
		"No applications on a cluster that is being replaced, if its head lost a Serve config that only KubeRay knew",
	},
	{
		EntryOfUnknownOrigin,
		EditsLand,
		"A toleration or gate that stays on a service's cluster, if it left the spec before the takeover",
	},
}

// Key is the exemption's key in a run's coverage.
func (e Exemption) Key() string { return "exemption/" + string(e) }

// exempt counts an exemption if it applies. It is asked last, when the property would otherwise fail, so that the
// count says how often the exemption was needed.
func (m *Monitor) exempt(name Exemption, applies bool) bool {
	if applies {
		m.coverage[name.Key()]++
	}
	return applies
}
