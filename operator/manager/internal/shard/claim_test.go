package shard

import (
	"strings"
	"testing"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

func TestWhichClaimsOverlap(t *testing.T) {
	claim := func(selector string, namespaces ...string) Claim {
		return Claim{Selector: strings.ReplaceAll(selector, "$", rayv1.ShardLabel), Namespaces: namespaces}
	}
	for _, tc := range []struct {
		a, b     Claim
		overlaps bool
	}{
		{claim("$=a"), claim("$=b"), false},
		{claim("$=a"), claim("$ notin (a)"), false},
		{claim("$"), claim("!$"), false},
		{claim("$<4"), claim("$>3"), false},
		{claim("$=a", "x"), claim("$=a", "y"), false},
		{claim("$=a", "x", "y"), claim("$=a", "y"), true},
		{claim("$=a", "x"), claim("$=a"), true},
		{claim("$=a"), claim("$ notin (b)"), true},
		{claim("!$"), claim("$!=a"), true},
		{claim("$,$!=a"), claim("$ notin (b)"), true},
		{claim("$<5"), claim("$>3"), true},
	} {
		_, forth := tc.a.overlap(tc.b)
		if _, back := tc.b.overlap(tc.a); forth != tc.overlaps || back != tc.overlaps {
			t.Errorf("%v and %v: got %t and %t", tc.a, tc.b, forth, back)
		}
	}
}
