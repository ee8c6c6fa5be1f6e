package explore

import (
	"math"
	"slices"
	"testing"
)

func TestEachRunFallsToOnePart(t *testing.T) {
	for _, parts := range []int{1, 2, 3, 7} {
		for _, runs := range []int{1, 15, 16, 17, 48, 1000} {
			times := make([]int, runs)
			for index := range parts {
				part := Part{index, parts}
				for i := range part.Runs(runs) {
					times[part.run(i)]++
				}
			}
			if slices.Min(times) != 1 || slices.Max(times) != 1 {
				t.Errorf("%d parts make %d runs this often: %v", parts, runs, times)
			}
		}
	}
	if runs := Whole.Runs(math.MaxInt); runs != math.MaxInt {
		t.Errorf("a fuzz without a limit has %d runs", runs)
	}
}
