// Package timeline tells a run as a story: when, who, and what changed. It leaves out what a reader
// would skip, such as each turn of a poll or of a pod's start.
package timeline

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
)

// Entry is one line of the story.
type Entry struct {
	At    time.Duration `json:"atNanos"`
	Actor string        `json:"actor"`
	Text  string        `json:"text"`
	// About is the object or pod that it concerns, as kind/name, if it concerns one.
	About string `json:"about,omitempty"`
	// Phase is how that object stands from then on, if the entry says.
	Phase Phase `json:"phase,omitempty"`
	// Fault marks a step that breaks something, and a request that a fault struck.
	Fault bool `json:"fault,omitempty"`
}

// Phase is how an object stands.
type Phase string

// The phases. What is Waiting exists, and is neither at work nor over.
const (
	Waiting Phase = "waiting"
	Working Phase = "working"
	Over    Phase = "over"
	Gone    Phase = "gone"
)

// Timeline is a story in the order of its events.
type Timeline []Entry

// Write prints one line for each entry.
func (t Timeline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, entry := range t {
		fmt.Fprintln(out, entry)
	}
	return out.Flush()
}

// String marks the scenario's own steps, and shortens a long text.
func (e Entry) String() string {
	const widest = 200
	mark, text := ' ', e.Text
	if e.Actor == Step {
		mark = '>'
	}
	if len(text) > widest {
		text = strings.ToValidUTF8(text[:widest], "") + "..."
	}
	return fmt.Sprintf("%9s %c %-10s %s", Clock(e.At), mark, e.Actor, Printable(text))
}

// Printable replaces the characters by which a user's text could steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Clock formats a virtual time as minutes, seconds and tenths, with hours if there are any.
func Clock(at time.Duration) string {
	tenths := int64(at / (100 * time.Millisecond))
	if at >= time.Hour {
		return fmt.Sprintf("%d:%02d:%02d.%d", tenths/36000, tenths/600%60, tenths/10%60, tenths%10)
	}
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}
