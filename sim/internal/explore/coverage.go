package explore

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed required.txt
var required string

// Unreached returns what a fuzz of 2,000 runs is required to reach, and this one has not. A check whose
// premise never arises, or a fault that never strikes, would pass without proving anything.
func Unreached(reached map[string]int) []string {
	return slices.DeleteFunc(strings.Fields(required), func(key string) bool { return reached[key] > 0 })
}
