package explore

import (
	"maps"
	"sync"
	"time"

	"github.com/raykeeper/raykeeper/sim/internal/invariant"
)

// Tally counts runs and what they reached, in memory that does not grow with their number.
type Tally struct {
	mu        sync.Mutex
	started   time.Time
	runs      int
	durations Durations
	reached   map[string]int
}

// NewTally starts the clock.
func NewTally() *Tally {
	return &Tally{started: time.Now(), durations: Durations{}, reached: map[string]int{}}
}

const (
	bucket     = 100 * time.Microsecond
	lastBucket = 9_999
)

func (t *Tally) add(took time.Duration, coverage map[string]int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs++
	t.durations[min(int(took/bucket), lastBucket)]++
	for key := range coverage {
		t.reached[key]++
	}
}

// Figures are a Tally at some moment.
type Figures struct {
	Runs            int     `json:"runs"`
	RunsPerSecond   float64 `json:"runsPerSecond"`
	MedianRunMillis float64 `json:"medianRunMillis"`
	Seconds         float64 `json:"seconds"`
	// Reached counts the runs that reached each state transition, reason, step, fault and premise.
	Reached map[string]int `json:"reached"`
	// Exemptions counts, for every exemption of the oracle's, the runs that needed it.
	Exemptions map[invariant.Exemption]int `json:"exemptions"`
}

// Figures may be called while runs go on.
func (t *Tally) Figures() Figures {
	t.mu.Lock()
	defer t.mu.Unlock()
	figures := Figures{Runs: t.runs, Seconds: time.Since(t.started).Seconds(), Reached: maps.Clone(t.reached)}
	figures.Exemptions = map[invariant.Exemption]int{}
	for _, exemption := range invariant.Exemptions {
		figures.Exemptions[exemption.Name] = t.reached[exemption.Name.Key()]
	}
	figures.RunsPerSecond = float64(t.runs) / figures.Seconds
	figures.MedianRunMillis = t.durations.medianMillis(t.runs)
	return figures
}

// Durations returns what a Sum needs to find the median of several tallies.
func (t *Tally) Durations() Durations {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.durations)
}
