// Package scenario is the format of the stories that simrun replays: the Go values, which the
// fuzzer draws, and their YAML form. docs/scenarios.md is the reference.
package scenario

import (
	"fmt"
	"reflect"

	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
)

// Scenario is a plain value. Runs share it and never change it.
type Scenario struct {
	About string `json:"about,omitempty"`
	// Seed is the seed to run with when none is asked for. Zero stands for 1.
	Seed uint64 `json:"seed,omitempty"`
	// Tolerant skips a step whose target is missing, whose write is refused or whose wait runs out,
	// instead of failing. Drawn scenarios need it, since any step may be shrunk away.
	Tolerant  bool      `json:"tolerant,omitempty"`
	Operator  Operator  `json:"operator,omitzero"`
	World     World     `json:"world,omitzero"`
	Manifests Manifests `json:"manifests,omitempty"`
	Steps     []Step    `json:"steps,omitempty"`

	// Source is empty unless the scenario was loaded from a file.
	Source Source `json:"-"`
}

// Source says where a scenario came from.
type Source struct {
	// Name is the file's name without its folder and extension.
	Name string
	File string
	// StepLines holds the line of each step.
	StepLines []int
}

// DescribeStep names a step by its position, for an error message.
func (s *Scenario) DescribeStep(index int) string {
	if index < len(s.Source.StepLines) {
		return fmt.Sprintf("%s:%d: %s", s.Source.File, s.Source.StepLines[index], s.Steps[index].Name())
	}
	return fmt.Sprintf("step %d: %s", index+1, s.Steps[index].Name())
}

// SimulatorOnly lists the settings, steps and counters that a real cluster cannot honour. It is empty
// for a portable scenario. Feature gates are not listed: the operator there must have them on.
func (s *Scenario) SimulatorOnly() []string {
	var found []string
	for _, key := range keysSet(&s.World) {
		found = append(found, "world."+key)
	}
	for _, key := range keysSet(&s.Operator) {
		if key != "gates" {
			found = append(found, "operator."+key)
		}
	}
	for i := range s.Steps {
		if reason := s.Steps[i].simulatorOnly(); reason != "" {
			found = append(found, reason)
		}
	}
	return found
}

// keysSet lists the keys of a struct whose values are not zero.
func keysSet[T any](of *T) []string {
	value := reflect.ValueOf(of).Elem()
	fields := fieldpath.FieldsOf(value.Type())
	var keys []string
	for _, key := range fields.Keys {
		if !value.FieldByIndex(fields.Index[key]).IsZero() {
			keys = append(keys, key)
		}
	}
	return keys
}
