package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Coverage prints what runs reached, a line for each sort of thing, with the number of runs that reached each.
func Coverage(w io.Writer, reached map[string]int) {
	const width = 120
	var heading string
	var column int
	for _, key := range slices.Sorted(maps.Keys(reached)) {
		cut := strings.LastIndex(key, "/")
		entry := fmt.Sprintf(" %s (%d)", key[cut+1:], reached[key])
		if key[:cut] != heading {
			if heading != "" {
				fmt.Fprintln(w)
			}
			heading = key[:cut]
			column, _ = fmt.Fprintf(w, "%s:", heading)
		} else if column+len(entry) > width {
			column, _ = fmt.Fprint(w, "\n   ")
		}
		written, _ := fmt.Fprint(w, entry)
		column += written
	}
	fmt.Fprint(w, "\n\n")
}
