package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// A run on a real cluster is judged by the same Monitor, which is fed from watches in place of the models.

// allowedLag is how far a real operator's caches, and the polls of Ray, are taken to be behind at most.
const allowedLag = 10 * time.Second

// Unjudged is a property, or a part of one, that cannot be judged from outside a real cluster.
type Unjudged struct {
	Property Property `json:"property"`
	// Part is empty if none of the property is judged.
	Part  string `json:"part,omitempty"`
	Needs string `json:"needs"`
}

// UnjudgedLive lists what a Witness leaves out. It judges everything else.
var UnjudgedLive = []Unjudged{
	{JustifiedDeletion, "who stopped a driver", "the requests that Ray gets"},
	{TrueVerdict, "a living driver is failed only by a timer", "the driver's process"},
	{StartGate, "", "the requests that Ray gets"},
	{OwnRevision, "", "the requests that Ray gets"},
	{OrderedTeardown, "", "the readers of a log, and the writers to Redis"},
	{"P15", "", "the operator's process"},
	{BoundedChurn, "no writes at rest", "a restart of the operator at rest"},
	{"P17", "", "the operator's process"},
	{AsDeclared, "", "the operator's settings, and to tell what webhooks have changed"},
	{SizedRollout, "the replicas that get traffic", "Serve's replicas at that moment"},
	{TrueEvents, "all of it", "to tell which events Kubernetes has merged or dropped"},
	{LeavesNode, "", "a watch of the nodes"},
	{EditsLand, "the objects beside the pods", "watches of their kinds"},
	{Capacity, "every pod is a working Ray node", "Ray's processes"},
	{RolloutsSettle, "", "to know whether an application could serve"},
	{TimersFire, "the check timeout, and how late a timer is", "the operator's calls, restarts and caches"},
	{"L11", "", "the operator's work queues"},
}

// WitnessedKinds are the kinds whose watches a Witness needs.
var WitnessedKinds = slices.Concat(kinds.Ray, []*kinds.Kind{kinds.Pod, kinds.Service, kinds.Job, kinds.HTTPRoute})

// Sighting is one event of a watch.
type Sighting struct {
	At      time.Time
	Actor   apiserver.Actor
	Object  client.Object
	Removed bool
}

// Testimony is what has been seen of one namespace, with each list in the order in which things happened.
type Testimony struct {
	Sightings []Sighting
	Answers   []Answer
}

// Witness judges a Testimony.
type Witness struct {
	// Violation is the first breach of a safety property, or nil. Its time counts from the first sighting.
	Violation *Violation

	monitor *Monitor
	answers []Answer
}

// Hear replays a testimony up to now. The objects in it are not changed.
func Hear(cfg config.Config, testimony Testimony, now time.Time) *Witness {
	// The models are left on an API server of their own, which stays empty, so that they do nothing.
	bare := world.New(1, scenario.World{})
	bare.API = apiserver.New(bare.Kernel)
	w := &Witness{answers: testimony.Answers}
	var start time.Duration
	if len(testimony.Sightings) > 0 {
		first := testimony.Sightings[0]
		bare.API.Namespace, start = first.Object.GetNamespace(), first.At.Sub(kernel.Epoch)
	}
	horizon := func() time.Duration { return bare.Kernel.Elapsed() - allowedLag }
	w.monitor = Watch(bare, cfg, horizon, func(property Property, message string) {
		isLeftOut := func(u Unjudged) bool { return u.Property == property && u.Part == "" }
		if w.Violation == nil && !slices.ContainsFunc(UnjudgedLive, isLeftOut) {
			w.Violation = &Violation{Property: property, At: bare.Kernel.Elapsed() - start, Message: message}
		}
	}, map[string]int{})
	// Nothing tells a witness of a restart or a failed request, so there may have been one at any time.
	w.monitor.witness, w.monitor.interrupted = w, kernel.Forever
	for _, sighting := range testimony.Sightings {
		w.advanceTo(sighting.At)
		w.replay(sighting)
	}
	w.advanceTo(now)
	w.monitor.Healed()
	w.checkRuns()
	return w
}

func (w *Witness) advanceTo(then time.Time) {
	clock := w.monitor.Kernel
	clock.RunUntil(max(then.Sub(clock.Now()), 0), nil)
}

func (w *Witness) replay(sighting Sighting) {
	m, obj := w.monitor, kinds.DeepCopy(sighting.Object)
	if sighting.Removed {
		m.API.Forget(sighting.Actor, obj)
		return
	}
	if pod, ok := obj.(*corev1.Pod); ok && rayapi.IsHead(pod) {
		w.noteHeadFailure(pod)
	}
	m.API.Put(sighting.Actor, obj)
}

// noteHeadFailure stands in for the event with which the model of Ray tells of a head's death.
func (w *Witness) noteHeadFailure(head *corev1.Pod) {
	m := w.monitor
	c, before := m.clusters.ownerOf(head), apiserver.Find[*corev1.Pod](m.API, head.Name)
	if c != nil && before != nil && failures(head) > failures(before) {
		c.headDied = m.now()
	}
}

// Unsettled finds something that has yet to converge. It does not wait for timers.
func (w *Witness) Unsettled() *Unmet {
	m := w.monitor
	found := firstOf(m.undeleted(), first(m.clusters.all, m.checkCluster), first(m.jobs.all, w.checkJob))
	if found == nil || found.Property == Pending {
		return nil
	}
	return found
}
