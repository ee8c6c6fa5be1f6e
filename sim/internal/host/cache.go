package host

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/objectset"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// informer is the cache of one kind, and the changes that are on their way to it.
type informer struct {
	process  *process
	kind     *kinds.Kind
	rules    operator.Cache
	handlers []handler
	objects  objectset.Set
	backlog  []change
	next     *kernel.Timer
	// absences holds the error for each name that was missed, since a reconciler asks for the same ones again and again.
	absences map[string]error
}

type handler struct {
	queue *queue
	keys  func(client.Object) []types.NamespacedName
}

// change is a watch event. Its object is nil for one that has gone or no longer matches.
type change struct {
	key      types.NamespacedName
	object   client.Object
	at, due  time.Duration
	byOthers bool
}

func (p *process) informer(kind *kinds.Kind) *informer {
	if p.informers[kind.Index] == nil {
		panic(kind.Kind + " is not among operator.Caches")
	}
	return p.informers[kind.Index]
}

func (i *informer) notFound(name string) error {
	if i.absences == nil {
		i.absences = map[string]error{}
	}
	if i.absences[name] == nil {
		i.absences[name] = apierrors.NewNotFound(i.kind.Resource.GroupResource(), name)
	}
	return i.absences[name]
}

func (i *informer) admits(obj client.Object) bool {
	return obj != nil && i.rules.Selector.Matches(labels.Set(obj.GetLabels()))
}

func (i *informer) list() {
	h := i.process.host
	var all []client.Object
	for _, w := range h.namespaces {
		all = append(all, w.API.Objects(i.kind).All()...)
	}
	for _, at := range h.random.Perm(len(all)) {
		if i.admits(all[at]) {
			i.apply(change{key: client.ObjectKeyFromObject(all[at]), object: all[at]})
		}
	}
}

func (i *informer) receive(commit *apiserver.Commit) {
	h := i.process.host
	c := change{
		key: client.ObjectKeyFromObject(commit.Object()), at: commit.At, byOthers: commit.Actor != apiserver.Operator,
	}
	if i.admits(commit.New) {
		c.object = commit.New
	} else if !i.admits(commit.Old) {
		return
	}
	c.due = commit.At + h.random.Between(0, h.settings().CacheLag.Or(h.usualLag))
	i.backlog = append(i.backlog, c)
	if !i.next.Pending() {
		i.schedule()
	}
}

// schedule plans the next delivery. Changes of one kind keep their order.
func (i *informer) schedule() {
	h := i.process.host
	i.next.Cancel()
	if len(i.backlog) == 0 {
		return
	}
	due := i.backlog[0].due + h.extraLag(i.kind)
	if i.process.isFrozen() {
		// The watches of a process that thaws catch up one by one.
		due = max(due, i.process.thawsAt+h.random.Between(0, time.Second))
	}
	i.next = h.kernel.After(due-h.kernel.Elapsed(), func() {
		if !i.process.dead {
			c := i.backlog[0]
			i.backlog = i.backlog[1:]
			i.apply(c)
			i.schedule()
		}
	})
}

// relist jumps to the present, so that the states in between are never seen.
func (i *informer) relist() {
	backlog := i.backlog
	i.backlog = nil
	latest := map[types.NamespacedName]int{}
	for at, c := range backlog {
		latest[c.key] = at
	}
	for at, c := range backlog {
		if latest[c.key] == at {
			i.apply(c)
		}
	}
}

func (i *informer) apply(c change) {
	var old client.Object
	if c.object == nil {
		old = i.objects.Remove(c.key)
	} else {
		if i.rules.Trim != nil {
			c.object = kinds.ShallowCopy(c.object)
			i.rules.Trim(c.object)
		}
		old = i.objects.Put(c.object)
	}
	for _, handler := range i.handlers {
		for _, version := range [...]client.Object{old, c.object} {
			if version != nil {
				for _, key := range handler.keys(version) {
					handler.queue.wake(key, c.byOthers)
				}
			}
		}
	}
}

type lag struct {
	// kind is nil for every kind.
	kind   *kinds.Kind
	by     time.Duration
	relist bool
}

func (l *lag) holds(kind *kinds.Kind) bool { return l.kind == nil || l.kind == kind }

func (h *Host) extraLag(kind *kinds.Kind) time.Duration {
	var most time.Duration
	for _, l := range h.lags {
		if l.holds(kind) {
			most = max(most, l.by)
		}
	}
	return most
}

// LagCache holds back what the caches see.
func (h *Host) LagCache(step *scenario.LagCache) {
	l := &lag{kind: kinds.Named(string(step.Kind)), by: step.By.OrForever(), relist: step.Relist}
	h.lags = append(h.lags, l)
	h.reschedule(l, false)
	h.kernel.After(step.For.OrForever(), func() { h.endLag(l) })
}

func (h *Host) endLag(l *lag) {
	if at := slices.Index(h.lags, l); at >= 0 {
		h.lags = slices.Delete(h.lags, at, at+1)
		h.reschedule(l, l.relist)
	}
}

func (h *Host) reschedule(l *lag, relist bool) {
	if h.process == nil {
		return
	}
	for _, informer := range h.process.informers {
		if informer == nil || !l.holds(informer.kind) {
			continue
		}
		if relist {
			informer.relist()
		}
		informer.schedule()
	}
}

// cacheReader is the kube.Reader of the informers.
type cacheReader struct{ process *process }

// yield lets a cache change between two reads of one reconcile, as it can when a goroutine is descheduled.
func (r cacheReader) yield() {
	r.process.running.sleep(r.process.host.random.Between(time.Microsecond, 200*time.Microsecond))
}

func (r cacheReader) Get(_ context.Context, key client.ObjectKey, into client.Object) error {
	return r.read(key, into, kinds.CopyInto)
}

// Peek implements kube.Peeker.
func (r cacheReader) Peek(_ context.Context, key client.ObjectKey, into client.Object) error {
	return r.read(key, into, func(into, from client.Object) {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(from).Elem())
	})
}

func (r cacheReader) read(key client.ObjectKey, into client.Object, fill func(into, from client.Object)) error {
	informer := r.process.informer(apiserver.KindOf(into))
	r.yield()
	obj := informer.objects.Get(key)
	if obj == nil {
		return informer.notFound(key.Name)
	}
	fill(into, obj)
	return nil
}

func (r cacheReader) List(_ context.Context, into client.ObjectList, scope kube.Scope) error {
	informer := r.process.informer(apiserver.KindOfList(into))
	if !slices.Contains(informer.rules.Indexes, scope.Label) {
		panic(fmt.Sprintf("the cache of %s has no index for %s", informer.kind.Resource.Resource, scope.Label))
	}
	r.yield()
	found := slices.Clone(informer.objects.Labelled(scope.Namespace, scope.Label, scope.Value))
	r.process.host.random.Shuffle(len(found), func(a, b int) { found[a], found[b] = found[b], found[a] })
	kinds.Fill(into, found)
	return nil
}

// staleness returns the time of the oldest commit that the caches do not show yet, or else the present.
func (p *process) staleness() time.Duration {
	oldest := p.host.kernel.Elapsed()
	for _, informer := range p.informers {
		if informer != nil && len(informer.backlog) > 0 {
			oldest = min(oldest, informer.backlog[0].at)
		}
	}
	return oldest
}

// Horizon is the time of the oldest commit that the caches did not yet show when the running reconcile began. The
// reconcile can be expected to know of every earlier commit, and of no later one.
func (h *Host) Horizon() time.Duration {
	switch {
	case h.lateHorizon != nil:
		return *h.lateHorizon
	case h.running != nil:
		return h.running.horizon
	default:
		return h.kernel.Elapsed()
	}
}

// Began is when the running reconcile began. Whatever it reads from the API server itself is no older than that.
func (h *Host) Began() time.Duration {
	if h.lateHorizon == nil && h.running != nil {
		return h.running.began
	}
	return h.Horizon()
}

// Cached is the number of objects in the operator's caches.
func (h *Host) Cached() int {
	count := 0
	if h.process != nil {
		for _, informer := range h.process.informers {
			if informer != nil {
				count += len(informer.objects.All())
			}
		}
	}
	return count
}
