// Package draw generates scenarios with rapid: objects of every kind, and what happens to them.
package draw

import (
	"math/bits"
	"time"

	"pgregory.net/rapid"

	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// dice makes choices from single bits. rapid's own numbers favour small values, so they cannot stand for a probability.
type dice struct{ t *rapid.T }

var coin = rapid.Bool()

// below returns a number from 0 to n-1, nearly uniformly.
func (d dice) below(n int) int {
	value := 0
	for range bits.Len(uint(n-1)) + 2 {
		if value *= 2; coin.Draw(d.t, "bit") {
			value++
		}
	}
	return value % n
}

func (d dice) oneIn(n int) bool {
	return d.below(n) == n-1
}

func pick[T any](d dice, choices ...T) T {
	return choices[d.below(len(choices))]
}

func (d dice) seconds(choices ...float64) scenario.Duration {
	return scenario.Duration(pick(d, choices...) * float64(time.Second))
}
