// Package timeline tells a run as a story: when, who, and what changed. It leaves out what a reader
// would skip, such as each turn of a poll or of a pod's start.
package timeline

import (
	"bufio"
	"fmt"
	"io"
	"time"
)

// Entry is one line of the story.
type Entry struct {
	At    time.Duration `json:"atNanos"`
	Actor string        `json:"actor"`
	Text  string        `json:"text"`
}

// Timeline is a story in the order of its events.
type Timeline []Entry

// Write prints one line for each entry. The scenario's own steps are marked.
func (t Timeline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, entry := range t {
		mark := ' '
		if entry.Actor == Step {
			mark = '>'
		}
		fmt.Fprintf(out, "%9s %c %-10s %s\n", Clock(entry.At), mark, entry.Actor, entry.Text)
	}
	return out.Flush()
}

// Clock formats a virtual time as minutes, seconds and tenths, with hours if there are any.
func Clock(at time.Duration) string {
	tenths := int64(at / (100 * time.Millisecond))
	if at >= time.Hour {
		return fmt.Sprintf("%d:%02d:%02d.%d", tenths/36000, tenths/600%60, tenths/10%60, tenths%10)
	}
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}
