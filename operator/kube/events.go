package kube

import "sigs.k8s.io/controller-runtime/pkg/client"

// EventType is the type of a Kubernetes event.
type EventType string

// The two types of event.
const (
	Normal  EventType = "Normal"
	Warning EventType = "Warning"
)

// Action is what the operator was doing when it reported an event.
type Action string

// The actions that events carry.
const (
	ActionCreate    Action = "Create"
	ActionUpdate    Action = "Update"
	ActionDelete    Action = "Delete"
	ActionValidate  Action = "Validate"
	ActionReconcile Action = "Reconcile"
	ActionCleanup   Action = "Cleanup"
	ActionSuspend   Action = "Suspend"
)

// Event is something that a user should find in `kubectl describe`.
type Event struct {
	Type   EventType
	Reason string
	Action Action
	// Note is at most 1,024 bytes, the limit of events.k8s.io.
	Note string
}

// Recorder reports events, without blocking and without a guarantee of delivery.
type Recorder interface {
	// Record reports event on behalf of a reporting controller such as "rayjob-controller".
	Record(controller string, regarding client.Object, event Event)
}
