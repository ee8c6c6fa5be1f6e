package podstate

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// MishapsAnnotation holds, on a cluster, its latest Mishaps as JSON. The pods are soon gone, and a job that fails
// because of one may do so only afterwards.
const MishapsAnnotation = rayv1.OwnPrefix + "mishaps"

// Mishap is something that befell a pod, and that can explain why a job fails.
type Mishap struct {
	Pod  string    `json:"pod"`
	UID  types.UID `json:"uid"`
	Head bool      `json:"head,omitempty"`
	// Cause is Disrupted or OutOfMemory.
	Cause rayv1.AttemptCause `json:"cause"`
	// What is Kubernetes' word for it.
	What string `json:"what"`
	// From and Until bound the time at which Ray's processes ended in the pod.
	From  metav1.Time `json:"from"`
	Until metav1.Time `json:"until"`
}

// NodeSilence is the longest that Kubernetes takes by default to notice that a node has stopped reporting.
const NodeSilence = time.Minute

// MishapOf returns what a pod shows to have befallen it, or nil. The times come from the pod, so that it always gives
// the same answer.
func MishapOf(pod *corev1.Pod) *Mishap {
	found := Mishap{Cause: rayv1.CauseDisrupted}
	disruption, exit := Disruption(pod), LastExitOfRay(pod)
	switch {
	case Unreported(pod):
		noticed := Condition(pod, corev1.PodReady).LastTransitionTime
		found.What, found.From, found.Until = "NodeLost", metav1.NewTime(noticed.Add(-NodeSilence)), noticed
	case disruption != nil:
		found.What, found.From, found.Until = disruption.Reason, disruption.LastTransitionTime, disruption.LastTransitionTime
		// A pod that is deleted after Ray has ended in it uses none of its grace period.
		hasEnded := Ray(pod) != nil && Ray(pod).State.Terminated != nil
		usesGracePeriod := !hasEnded && !Dead(pod) && Terminating(pod)
		if hasEnded && exit.FinishedAt.After(found.Until.Time) {
			found.Until = exit.FinishedAt
		} else if usesGracePeriod && pod.DeletionTimestamp.After(found.Until.Time) {
			found.Until = *pod.DeletionTimestamp
		}
	case pod.Status.Reason == "Evicted" && exit != nil:
		found.What, found.From, found.Until = pod.Status.Reason, exit.FinishedAt, exit.FinishedAt
	case exit != nil && exit.Reason == "OOMKilled":
		found.Cause, found.What = rayv1.CauseOutOfMemory, exit.Reason
		found.From, found.Until = exit.FinishedAt, exit.FinishedAt
	default:
		return nil
	}
	found.Pod, found.UID, found.Head = pod.Name, pod.UID, IsHead(pod)
	return &found
}

// Mishaps holds the latest Mishap of each cause for the workers, and those of the last few heads. A job asks about the
// very head that it ran on, whose successors may be struck before it does.
type Mishaps []Mishap

// keptOfHeads is the number of heads' mishaps that a record holds.
const keptOfHeads = 6

// MishapsOn returns what a cluster has recorded.
func MishapsOn(cluster *rayv1.RayCluster) Mishaps {
	var recorded Mishaps
	if text := cluster.Annotations[MishapsAnnotation]; text == "" || json.Unmarshal([]byte(text), &recorded) != nil {
		return nil
	}
	return recorded
}

// With returns the record with what the pods show, and reports whether that has changed it.
func (m Mishaps) With(pods ...*corev1.Pod) (_ Mishaps, changed bool) {
	for _, pod := range pods {
		found := MishapOf(pod)
		if found == nil {
			continue
		}
		at := slices.IndexFunc(m, found.supersedes)
		switch {
		case at < 0 && found.Head:
			if oldest := m.oldestOfFullHeads(); oldest < 0 {
				m, changed = append(m, *found), true
			} else if found.Until.After(m[oldest].Until.Time) {
				m, changed = append(slices.Delete(slices.Clone(m), oldest, oldest+1), *found), true
			}
		case at < 0:
			m, changed = append(m, *found), true
		case found.Until.After(m[at].Until.Time):
			m, changed = slices.Replace(slices.Clone(m), at, at+1, m[at].followedBy(*found)), true
		}
	}
	return m, changed
}

func (m Mishap) supersedes(other Mishap) bool {
	isSamePlace := m.Head == other.Head && (!m.Head || m.UID == other.UID)
	return isSamePlace && m.Cause == other.Cause
}

// oldestOfFullHeads returns the position of the head's mishap that has to make room for another, or -1 if none has.
func (m Mishaps) oldestOfFullHeads() int {
	oldest, heads := -1, 0
	for i := range m {
		if !m[i].Head {
			continue
		}
		if heads++; oldest < 0 || m[i].Until.Before(&m[oldest].Until) {
			oldest = i
		}
	}
	if heads < keptOfHeads {
		return -1
	}
	return oldest
}

// Aftermath is how long after a worker has gone the failure of an entrypoint is put down to that.
const Aftermath = 2 * time.Minute

// followedBy joins mishaps that come close together, since the job may have failed between them.
func (m Mishap) followedBy(next Mishap) Mishap {
	if m.From.Before(&next.From) && !next.From.After(m.Until.Add(Aftermath)) {
		next.From = m.From
	}
	return next
}

func (m Mishaps) String() string {
	text, err := json.Marshal(m)
	utilruntime.Must(err)
	return string(text)
}
