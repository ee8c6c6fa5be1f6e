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

// Step is the property that a scenario's own steps and checks hold.
const Step Property = "step"

// Violation is the first thing that went wrong in a run.
type Violation struct {
	Property Property      `json:"property"`
	At       time.Duration `json:"atNanos"`
	Message  string        `json:"message"`
}

func (v *Violation) Error() string {
	return fmt.Sprintf("%s at %s: %s", v.Property, timeline.Clock(v.At), v.Message)
}
