// Package invariant judges a run against the truth of its world: real pods, real driver runs and real
// Serve state. It shares no decision code with the operator, and reads a status only to hold it to account.
package invariant

import (
	"fmt"
	"time"

	"github.com/raykeeper/raykeeper/sim/internal/timeline"
)

// Property names what was violated.
type Property string

// The properties. docs/invariants.md states them. P15, P17 and L11 are the host's to judge.
const (
	OneHead           Property = "P1"
	NoOvershoot       Property = "P2"
	JustifiedDeletion Property = "P3"
	FieldsKeepOwner   Property = "P4"
	OneRun            Property = "P5"
	TrueVerdict       Property = "P6"
	CoherentStatus    Property = "P7"
	StartGate         Property = "P8"
	ServedTraffic     Property = "P9"
	OwnRevision       Property = "P10"
	CausedRollout     Property = "P11"
	OrderedTeardown   Property = "P12"
	ValidIdentities   Property = "P13"
	ExactCron         Property = "P14"
	BoundedChurn      Property = "P16"
	AsDeclared        Property = "P18"
	TrueCause         Property = "P19"
	PolicyApplies     Property = "P20"
	KeptDiagnostics   Property = "P21"
	GuardedRollout    Property = "P22"
	SizedRollout      Property = "P23"
	TrueEvents        Property = "P24"
	Budgets           Property = "L15"
	LeavesNode        Property = "L16"

	Capacity         Property = "L1"
	EditsLand        Property = "L2"
	JobsEnd          Property = "L3"
	Stopped          Property = "L4"
	NoLeaks          Property = "L5"
	DeletionEnds     Property = "L6"
	RolloutsSettle   Property = "L7"
	StatusCatchesUp  Property = "L8"
	WaitingExplained Property = "L9"
	TimersFire       Property = "L10"
	Adopted          Property = "L12"
	QueueObeyed      Property = "L13"
	Validity         Property = "L14"

	// Step is that a scenario's own steps and checks hold.
	Step Property = "step"
	// Pending is something that is worth waiting for before a run is judged. It is a violation only if it never ends.
	Pending Property = "pending"
)

// Violation is the first thing that went wrong in a run.
type Violation struct {
	Property Property      `json:"property"`
	At       time.Duration `json:"atNanos"`
	Message  string        `json:"message"`
}

func (v *Violation) Error() string {
	return fmt.Sprintf("%s at %s: %s", v.Property, timeline.Clock(v.At), v.Message)
}

// Unmet is what a liveness property is still waiting for. Most never become a violation, so the text is only built
// on demand.
type Unmet struct {
	Property Property
	format   string
	args     []any
}

func (l *Unmet) String() string { return fmt.Sprintf(l.format, l.args...) }

func unmet(property Property, format string, args ...any) *Unmet {
	return &Unmet{property, format, args}
}

type lazily func() string

func (l lazily) String() string { return l() }
