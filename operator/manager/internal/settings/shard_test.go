package settings

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestShardSettings(t *testing.T) {
	for _, tc := range []struct{ name, selector, want string }{
		{"", "", "ray-operator-leader for []"},
		{"a", "", "ray-operator-leader-a for [raykeeper.io/shard=a]"},
		{"rest", "!raykeeper.io/shard", "ray-operator-leader-rest for [!raykeeper.io/shard]"},
		{"rest", "raykeeper.io/shard notin (b, a)", "[raykeeper.io/shard notin (a,b)]"},
		{"", "raykeeper.io/shard=a", "--shard-selector needs --shard-name"},
		{"A", "", "--shard-name must be at most 20 lower-case"},
		{strings.Repeat("a", 21), "", "--shard-name must be at most 20"},
		{"a", "raykeeper.io/shard in a", "is not a label selector"},
		{"a", "team=a", "about the label raykeeper.io/shard alone"},
		{"a", " ", "about the label raykeeper.io/shard alone"},
	} {
		s, err := Load([]string{"--shard-name=" + tc.name, "--shard-selector=" + tc.selector},
			func(string) string { return "" }, io.Discard)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s for [%s]", s.Shard.Lease(), s.Shard.Selector)
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%q with %q: got %q, want %q", tc.name, tc.selector, got, tc.want)
		}
	}
}

func TestAShardNeedsLeaderElection(t *testing.T) {
	_, err := Load([]string{"--shard-name=a", "--enable-leader-election=false"}, func(string) string { return "" },
		io.Discard)
	if want := "--shard-name needs --enable-leader-election"; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
