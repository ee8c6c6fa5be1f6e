package explore

import (
	"maps"
	"slices"

	"github.com/raykeeper/raykeeper/sim/internal/invariant"
)

// Durations counts runs by their length, in tenths of a millisecond.
type Durations map[int]int

// Sum adds up the counts of runs, which may have been made side by side. The zero value is empty.
type Sum struct {
	runs      int
	seconds   float64
	reached   map[string]int
	durations Durations
	// exemptions has the keys of the program that made the runs, which need not be this one.
	exemptions map[invariant.Exemption]int
}

// Add includes the runs of one part.
func (s *Sum) Add(figures Figures, durations Durations) {
	s.runs, s.seconds = s.runs+figures.Runs, max(s.seconds, figures.Seconds)
	s.reached, s.durations = added(s.reached, figures.Reached), added(s.durations, durations)
	s.exemptions = added(s.exemptions, figures.Exemptions)
}

func added[Key comparable](counts, more map[Key]int) map[Key]int {
	if counts == nil {
		counts = map[Key]int{}
	}
	for key, count := range more {
		counts[key] += count
	}
	return counts
}

// Figures has the time of the slowest part.
func (s *Sum) Figures() Figures {
	figures := Figures{
		Runs: s.runs, Seconds: s.seconds, Reached: s.reached, Exemptions: s.exemptions,
		MedianRunMillis: s.durations.medianMillis(s.runs),
	}
	if s.seconds > 0 {
		figures.RunsPerSecond = float64(s.runs) / s.seconds
	}
	return figures
}

func (d Durations) medianMillis(runs int) float64 {
	below := 0
	for _, tenths := range slices.Sorted(maps.Keys(d)) {
		if below += d[tenths]; below*2 >= runs {
			return float64(tenths+1) / 10
		}
	}
	return 0
}
