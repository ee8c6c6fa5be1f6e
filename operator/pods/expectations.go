package pods

import (
	"cmp"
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
	"github.com/raykeeper/raykeeper/operator/internal/overlay"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// Patience is how long a Runtime waits for the cache to confirm a view before List asks the API server.
const Patience = overlay.Patience

// expectations is what is known about one cluster's pods beyond what the cache shows.
type expectations struct {
	// recent is never expired: forgetting a pod that the cache lacks would have it made twice. An entry that the
	// cache does not reach in time is replaced by a list from the API server instead.
	recent overlay.Overlay[types.UID, *corev1.Pod]
	// complete is View.Complete.
	complete bool
	// begun means that this process has listed the cluster's pods on the API server, or was told that there are none.
	begun    bool
	inFlight []createInFlight
}

// createInFlight is a create that got no answer, and that the API server may yet apply. No other pod is made for its
// slot until its pod shows or its time is up.
type createInFlight struct {
	slot  slot
	name  string
	until time.Time
	err   error
}

// slot is a pod's place in its cluster. Pods with the same slot can stand in for each other.
type slot struct{ prefix, group, replica, host string }

func slotOf(pod *corev1.Pod) slot {
	labels := pod.Labels
	return slot{pod.GenerateName, labels[rayv1.GroupLabel], labels[rayv1.ReplicaIndexLabel], labels[rayv1.HostIndexLabel]}
}

func uidOf(pod *corev1.Pod) types.UID { return pod.UID }

// view returns the cached pods as corrected by recent requests, and when to stop believing those.
func (e *expectations) view(cached []*corev1.Pod) (view View, recheckAt time.Time) {
	pods, recheckAt := e.recent.Merge(cached, uidOf)
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(string(a.UID), string(b.UID)))
	})
	e.inFlight = slices.DeleteFunc(e.inFlight, func(create createInFlight) bool {
		_, madeAfterAll := slices.BinarySearchFunc(pods, create.name, func(pod *corev1.Pod, name string) int {
			return strings.Compare(pod.Name, name)
		})
		return madeAfterAll
	})
	return View{Pods: pods, Complete: e.complete, Unconfirmed: !recheckAt.IsZero()}, recheckAt
}

// listed notes the answer to a list on the API server, which was made after cached was read.
func (e *expectations) listed(cached, live []*corev1.Pod, now time.Time) {
	e.complete, e.begun = true, true
	e.recent.Replace(cached, live, uidOf, now)
}

// created notes the outcome of a create that was sent at the given time.
func (e *expectations) created(pod *corev1.Pod, err error, sent, now time.Time) {
	if err == nil {
		// While the cache lags, thousands of pods are held here, so each is as small as the cache will have it.
		trimmed := *pod
		trimmed.ManagedFields = nil
		podstate.Trim(&trimmed)
		e.recent.Put(pod.UID, &trimmed, now)
		return
	}
	if apiwrite.Refused(err) && !apierrors.IsAlreadyExists(err) {
		return
	}
	// There may be a pod that this process has not seen.
	e.complete = false
	// The create of a pod with a fixed name can simply be repeated.
	if apiwrite.MayBeInFlight(err) && pod.GenerateName != "" {
		e.inFlight = append(e.inFlight, createInFlight{slotOf(pod), pod.Name, sent.Add(apiwrite.MaxTimeInFlight), err})
	}
}

// checkSlot returns the error of an earlier create for a pod's slot, for as long as that may still be applied.
func (e *expectations) checkSlot(pod *corev1.Pod, now time.Time) error {
	e.inFlight = slices.DeleteFunc(e.inFlight, func(create createInFlight) bool { return !now.Before(create.until) })
	for _, create := range e.inFlight {
		if create.slot == slotOf(pod) {
			return create.err
		}
	}
	return nil
}

func (e *expectations) deleted(pod *corev1.Pod, now time.Time) {
	grace := ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	terminating := *pod
	terminating.DeletionGracePeriodSeconds = &grace
	terminating.DeletionTimestamp = new(metav1.NewTime(now.Add(time.Duration(grace) * time.Second).Truncate(time.Second)))
	e.recent.PutTerminating(pod.UID, &terminating, now)
}
