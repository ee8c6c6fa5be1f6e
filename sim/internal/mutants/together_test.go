package main

import (
	"fmt"
	"testing"
)

func TestMutantsOfOneFunctionAreNotPlantedTogether(t *testing.T) {
	h := hunter{
		binaries: map[string]string{"a": "shared", "b": "shared", "c": "shared", "d": "its own"},
		changes:  map[string][]function{"a": {{"x.go", 1}}, "b": {{"y.go", 1}, {"x.go", 1}}, "c": {{"y.go", 1}}},
	}
	var groups []string
	for left := []mutant{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}; len(left) > 0; {
		var group []mutant
		group, left = h.compatible(left)
		names := ""
		for _, m := range group {
			names += m.Name
		}
		groups = append(groups, names)
	}
	if got, want := fmt.Sprint(groups), "[ac b d]"; got != want {
		t.Errorf("the groups are %s, want %s", got, want)
	}
}
