package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/raykeeper/raykeeper/sim/internal/explore"
	"github.com/raykeeper/raykeeper/sim/internal/report"
)

// hunt is the result of a sweep or a fuzz.
type hunt struct {
	explore.Figures
	Violations int           `json:"violations"`
	Findings   []huntFinding `json:"findings"`
	// Unreached lists what --require-coverage asks for and no run reached.
	Unreached []string `json:"unreached,omitempty"`
}

type huntFinding struct {
	Property string `json:"property"`
	Message  string `json:"message"`
	// Scenario is the one that was swept, or the file to which a shrunk one was saved.
	Scenario string `json:"scenario"`
	Replay   string `json:"replay"`
	// Run counts the fuzzer's runs up to the failing one, and Steps the steps of the shrunk story.
	Run   int `json:"run,omitempty"`
	Steps int `json:"steps"`
	// Shrunk is the content of the fuzzer's Scenario.
	Shrunk string `json:"shrunk,omitempty"`
}

// saveIn writes a failure of the fuzzer's to a folder, and has the finding name that file.
func (f *huntFinding) saveIn(folder string) error {
	file := filepath.Join(folder, filepath.Base(f.Scenario))
	if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(file, []byte(f.Shrunk), 0o644)); err != nil {
		return fmt.Errorf("saving the failure of run %d, %s: %s: %w", f.Run, f.Property, f.Message, err)
	}
	f.Scenario, f.Replay = file, strings.Replace(f.Replay, f.Scenario, file, 1)
	return nil
}

// printFuzz adds the coverage, which means little once a failure has ended the fuzz early.
func (h *hunt) printFuzz(out io.Writer, asJSON, requireCoverage bool) error {
	if requireCoverage && len(h.Findings) == 0 {
		h.Unreached = explore.Unreached(h.Reached)
	}
	if !asJSON && len(h.Findings) == 0 {
		reached := maps.Clone(h.Reached)
		for exemption, runs := range h.Exemptions {
			// An exemption that no run needed is listed too.
			reached[exemption.Key()] = runs
		}
		report.Coverage(out, reached)
	}
	return h.print(out, asJSON)
}

func (h *hunt) print(out io.Writer, asJSON bool) error {
	h.Violations = len(h.Findings)
	if asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(h); err != nil {
			return err
		}
	} else {
		for _, found := range h.Findings {
			fmt.Fprintf(out, "FAIL  %s\n      %s: %s\n      Replay with: %s\n\n",
				found.Scenario, found.Property, found.Message, found.Replay)
		}
		for _, key := range h.Unreached {
			fmt.Fprintf(out, "FAIL  no run reached %s\n", key)
		}
		fmt.Fprintf(out, "%d runs, %d violations, %.0f runs a second, median %.1f ms\n",
			h.Runs, h.Violations, h.RunsPerSecond, h.MedianRunMillis)
	}
	return h.verdict()
}

func (h *hunt) verdict() error {
	if h.Violations > 0 || len(h.Unreached) > 0 {
		return errFailed
	}
	return nil
}

// showProgress keeps one line up to date if out is a terminal, until the function that it returns is called.
func showProgress(out io.Writer, tally *explore.Tally) (stop func()) {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	const eraseLine = "\r\x1b[K"
	ticker, done := time.NewTicker(500*time.Millisecond), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ticker.C:
				figures := tally.Figures()
				fmt.Fprintf(out, eraseLine+"%d runs, %.0f a second, %d things reached", figures.Runs, figures.RunsPerSecond,
					len(figures.Reached))
			case <-done:
				fmt.Fprint(out, eraseLine)
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		running.Wait()
	}
}
