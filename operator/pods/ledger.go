package pods

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
)

// Patience is how long a Runtime waits for the cache to confirm a view before List asks the API server.
const Patience = 5 * time.Second

// inFlight is the longest that an API server works on a request whose caller has given up.
const inFlight = time.Minute

// ledger is what is known about one cluster's pods beyond what the cache shows.
type ledger struct {
	// used means that complete has been set by something that this process did.
	complete, used bool
	ahead          map[types.UID]*entry
	// gone holds pods that the cache still has and the API server no longer does.
	gone   map[types.UID]bool
	failed []failedCreate
}

// entry is a version of a pod that the cache has not reached.
type entry struct {
	pod   *corev1.Pod
	since time.Time
	// wasCached tells a pod that has left the cache from one that has yet to enter it.
	wasCached bool
}

// failedCreate is a create that made no pod, as far as is known.
type failedCreate struct {
	slot slot
	name string
	// inFlightUntil is zero if the request was refused. The next pod for that slot then takes the name, so that
	// the refusal reads the same each time and causes no status write. Any other request may yet be applied,
	// or its pod may have come and gone unseen: the slot stays empty until then, and the name is not used again.
	inFlightUntil time.Time
	err           error
}

type slot struct{ prefix, group, replica, host string }

func slotOf(pod *corev1.Pod) slot {
	return slot{pod.GenerateName, pod.Labels[rayv1.GroupLabel], pod.Labels[rayv1.ReplicaIndexLabel], pod.Labels[rayv1.HostIndexLabel]}
}

// overlay returns the cached pods as corrected by the ledger, and drops what the cache has caught up with.
func (l *ledger) overlay(cached []*corev1.Pod) View {
	pods := make([]*corev1.Pod, 0, len(cached)+len(l.ahead))
	var stillGone, stillCached map[types.UID]bool
	for _, pod := range cached {
		known := l.ahead[pod.UID]
		switch {
		case l.gone[pod.UID]:
			stillGone = with(stillGone, pod.UID)
		case known != nil && known.newerThan(pod):
			known.wasCached = true
			stillCached = with(stillCached, pod.UID)
		default:
			delete(l.ahead, pod.UID)
			pods = append(pods, pod)
		}
	}
	l.gone = stillGone
	for uid, known := range l.ahead {
		if known.wasCached && !stillCached[uid] {
			delete(l.ahead, uid)
		} else {
			pods = append(pods, known.pod)
		}
	}
	slices.SortFunc(pods, byName)
	l.failed = slices.DeleteFunc(l.failed, func(f failedCreate) bool {
		_, used := slices.BinarySearchFunc(pods, f.name, func(pod *corev1.Pod, name string) int { return strings.Compare(pod.Name, name) })
		return used
	})
	return View{Pods: pods, Complete: l.complete, Unconfirmed: len(l.ahead) > 0}
}

func byName(a, b *corev1.Pod) int {
	if order := strings.Compare(a.Name, b.Name); order != 0 {
		return order
	}
	return strings.Compare(string(a.UID), string(b.UID))
}

func (e *entry) newerThan(cached *corev1.Pod) bool {
	return apiwrite.Older(cached, e.pod) || (e.pod.DeletionTimestamp != nil && cached.DeletionTimestamp == nil)
}

func with(set map[types.UID]bool, uid types.UID) map[types.UID]bool {
	if set == nil {
		set = map[types.UID]bool{}
	}
	set[uid] = true
	return set
}

func (l *ledger) overdue(now time.Time) bool {
	for _, known := range l.ahead {
		if now.Sub(known.since) >= Patience {
			return true
		}
	}
	return false
}

// reset makes the overlay of cached equal to live.
func (l *ledger) reset(cached, live []*corev1.Pod, now time.Time) {
	l.complete, l.used, l.ahead, l.gone = true, true, nil, nil
	for _, pod := range live {
		l.note(pod, now)
	}
	for _, pod := range cached {
		if l.ahead[pod.UID] == nil {
			l.gone = with(l.gone, pod.UID)
		}
	}
}

func (l *ledger) note(pod *corev1.Pod, now time.Time) {
	if l.ahead == nil {
		l.ahead = map[types.UID]*entry{}
	}
	l.ahead[pod.UID] = &entry{pod: pod, since: now}
}

func (l *ledger) created(pod *corev1.Pod, err error, sent, now time.Time) {
	switch {
	case err == nil:
		l.note(pod, now)
	case apierrors.IsAlreadyExists(err):
		l.complete = false
	case apiwrite.Refused(err):
		l.keep(pod, time.Time{}, err)
	default:
		if l.complete = false; apiwrite.MayBeInFlight(err) {
			l.keep(pod, sent.Add(inFlight), err)
		}
	}
}

// keep leaves out a pod with a fixed name, whose create can simply be repeated.
func (l *ledger) keep(pod *corev1.Pod, inFlightUntil time.Time, err error) {
	if pod.GenerateName != "" {
		l.failed = append(l.failed, failedCreate{slotOf(pod), pod.Name, inFlightUntil, err})
	}
}

// claim returns the name that a pod is to have, if it is not a new one, or why the pod cannot be made yet.
func (l *ledger) claim(pod *corev1.Pod, now time.Time) (string, error) {
	l.failed = slices.DeleteFunc(l.failed, func(f failedCreate) bool { return !f.inFlightUntil.IsZero() && !now.Before(f.inFlightUntil) })
	wanted := slotOf(pod)
	i := slices.IndexFunc(l.failed, func(f failedCreate) bool { return f.slot == wanted })
	if i < 0 {
		return "", nil
	}
	earlier := l.failed[i]
	if !earlier.inFlightUntil.IsZero() {
		return "", earlier.err
	}
	l.failed = slices.Delete(l.failed, i, i+1)
	return earlier.name, nil
}

func (l *ledger) deleted(pod *corev1.Pod, now time.Time) {
	known := l.ahead[pod.UID]
	grace := ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	terminating := *pod
	terminating.DeletionGracePeriodSeconds = &grace
	terminating.DeletionTimestamp = new(metav1.NewTime(now.Add(time.Duration(grace) * time.Second).Truncate(time.Second)))
	l.note(&terminating, now)
	l.ahead[pod.UID].wasCached = known == nil || known.wasCached
}
