package invariant

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file holds the operator's events to what it has done. People read them to find out who deleted a pod, and
// alerts count them.

// owedEvent is an event that a write of the operator's calls for.
type owedEvent struct {
	regarding client.Object
	// reasons holds those of which one will do.
	reasons []string
	child   client.Object
	since   time.Duration
}

// eventText is what makes two events the same to their reader.
type eventText struct {
	regarding    types.UID
	reason, note string
}

// repetition counts the times that an event has been recorded with no new cause.
type repetition struct {
	count int
	since time.Duration
}

// These say how often an event may be recorded within a minute in which only the operator acts.
const (
	mostRetriesReported = 15
	// mostReturnsReported is for a state that an object has left and come back to.
	mostReturnsReported = 4
)

// reasonsFor returns the reasons of the event that a commit calls for, or nil if it needs none.
func (m *Monitor) reasonsFor(commit *apiserver.Commit) []string {
	verb := "Created"
	if commit.Deletes() {
		verb = "Deleted"
	} else if commit.Old != nil {
		return nil
	}
	switch obj := commit.Object().(type) {
	case *corev1.Pod:
		if rayapi.IsHead(obj) {
			return []string{verb + "HeadPod", verb + "Pod"}
		}
		return []string{verb + "WorkerPod", verb + "Pod"}
	case *batchv1.Job:
		if m.jobs.ownerOf(obj) != nil {
			return []string{verb + "RayJobSubmitter"}
		}
	}
	switch commit.Kind {
	case kinds.RayCluster, kinds.Gateway, kinds.HTTPRoute, kinds.NetworkPolicy, kinds.DisruptionBudget:
		return []string{verb + commit.Kind.Kind}
	case kinds.RayJob:
		// A job that deletes itself is not reported by the RayCronJob that made it.
		if commit.Old == nil {
			return []string{verb + commit.Kind.Kind}
		}
	}
	return nil
}

// noteOwedEvent hears of each commit of the operator's.
func (m *Monitor) noteOwedEvent(commit *apiserver.Commit) {
	owner, reasons := metav1.GetControllerOfNoCopy(commit.Object()), m.reasonsFor(commit)
	if owner == nil || reasons == nil || m.witness != nil {
		return
	}
	regarding := m.API.Lookup(kinds.Named(owner.Kind), client.ObjectKey{Namespace: m.API.Namespace, Name: owner.Name})
	if regarding != nil && regarding.GetUID() == owner.UID {
		m.owedEvents = append(m.owedEvents, owedEvent{regarding, reasons, commit.Object(), m.now()})
	}
}

// checkEvent judges an event that the operator records.
func (m *Monitor) checkEvent(regarding client.Object, event kube.Event) {
	m.cover(TrueEvents)
	m.owedEvents = slices.DeleteFunc(m.owedEvents, func(owed owedEvent) bool {
		return owed.regarding.GetUID() == regarding.GetUID() && slices.Contains(owed.reasons, event.Reason)
	})
	isFailure := hasAnyPrefix(event.Reason, "Failed", "Invalid") || strings.HasSuffix(event.Reason, "NotFound")
	isDeed := hasAnyPrefix(event.Reason, "Created", "Updated", "Deleted", "Adopted", "Suspended")
	switch {
	case isFailure && event.Type != kube.Warning, isDeed && event.Type != kube.Normal:
		m.failf(TrueEvents, "the event %s of %s has the type %s", event.Reason, describe(regarding), event.Type)
	case event.Note == "", strings.Contains(event.Note, "%!"):
		m.failf(TrueEvents, "the event %s of %s has the message %q", event.Reason, describe(regarding), event.Note)
	case !isDeed:
		m.checkRepeated(regarding, event)
	}
	m.lastEvents[regarding.GetUID()] = eventText{regarding.GetUID(), event.Reason, event.Note}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// checkRepeated wants a change of state to be reported once, and a request that keeps failing ever more seldom.
func (m *Monitor) checkRepeated(regarding client.Object, event kube.Event) {
	text := eventText{regarding.GetUID(), event.Reason, event.Note}
	seen, isRepeated := m.repetitions[text]
	lastCause := max(m.familyOf(regarding).stirred, m.hindered, m.disturbed)
	if !isRepeated || lastCause >= seen.since || m.now() > seen.since+time.Minute {
		seen = repetition{since: m.horizon()}
	}
	seen.count++
	m.repetitions[text] = seen
	most := 1
	if m.lastEvents[text.regarding] != text {
		most = mostReturnsReported
	}
	if reportsATry(event.Reason) {
		most = mostRetriesReported
	}
	if seen.count > most {
		m.failf(TrueEvents, "%s gets the event %s %d times, although nothing new has happened: %s",
			describe(regarding), event.Reason, seen.count, event.Note)
	}
}

// reportsATry reports whether an event is about something that the operator will try again.
func reportsATry(reason string) bool {
	return strings.HasPrefix(reason, "FailedTo") || reason == "NetworkPolicyNameCollision" ||
		reason == "AutoscalerServiceAccountNotFound"
}

// checkOwedEvents is for a family to which nothing has happened for a while.
func (m *Monitor) checkOwedEvents(f *family) *Unmet {
	for _, owed := range m.owedEvents {
		// A request that was given up may still be applied a minute later.
		if m.familyOf(owed.regarding) == f && !m.exempt(LostWarning, m.interrupted >= owed.since-time.Minute) {
			return unmet(TrueEvents, "%s has had no event %s for %s", describe(owed.regarding), owed.reasons[0],
				describe(owed.child))
		}
	}
	return nil
}
