package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/raykeeper/raykeeper/sim/internal/explore"
)

// fuzzPlan is what the parts of one fuzz have in common.
type fuzzPlan struct {
	// Build tells programs apart, since a seed means something else once the generators change.
	Build           string        `json:"build"`
	Seed            uint64        `json:"seed"`
	Runs            int           `json:"runs"`
	Time            time.Duration `json:"nanoseconds"`
	Findings        int           `json:"findings"`
	RequireCoverage bool          `json:"requireCoverage"`
}

// partResult is what a part prints.
type partResult struct {
	Part explore.Part `json:"part"`
	Plan fuzzPlan     `json:"plan"`
	hunt
	Durations explore.Durations `json:"durations"`
}

// print writes one line, which `kubectl logs` neither cuts short nor mixes with another pod's.
func (p *partResult) print(out io.Writer) error {
	p.Violations = len(p.Findings)
	if err := json.NewEncoder(out).Encode(p); err != nil {
		return err
	}
	return p.verdict()
}

func newMerge(common *flags) *cobra.Command {
	var folder string
	var requireCoverage bool
	command := &cobra.Command{
		Use:   "merge [FILE...]",
		Short: "Join the results of a fuzz that was split into parts",
		Long: "Read what each `simrun fuzz --part I --parts N` printed, from files or from standard input. Report as " +
			"one fuzz over all the seeds would have, and save its shrunk failures.",
		Example: "  kubectl logs --selector job-name=simrun-fuzz --tail -1 | simrun merge",
		RunE: func(command *cobra.Command, files []string) error {
			parts, err := readParts(command.InOrStdin(), files)
			if err != nil {
				return err
			}
			if err := checkParts(parts); err != nil {
				return err
			}
			result := merge(parts)
			for i := range result.Findings {
				if err := result.Findings[i].saveIn(folder); err != nil {
					return err
				}
			}
			return result.printFuzz(command.OutOrStdout(), common.json, requireCoverage || parts[0].Plan.RequireCoverage)
		},
	}
	command.Flags().StringVar(&folder, "save", ".", saveUsage)
	command.Flags().BoolVar(&requireCoverage, "require-coverage", false, requireCoverageUsage)
	return command
}

func readParts(stdin io.Reader, files []string) ([]partResult, error) {
	if len(files) == 0 {
		return decodeParts("standard input", stdin)
	}
	var parts []partResult
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		more, err := decodeParts(name, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		parts = append(parts, more...)
	}
	return parts, nil
}

func decodeParts(name string, from io.Reader) ([]partResult, error) {
	var parts []partResult
	for decoder := json.NewDecoder(from); ; {
		var part partResult
		switch err := decoder.Decode(&part); {
		case errors.Is(err, io.EOF):
			return parts, nil
		case err != nil:
			next, _ := io.ReadAll(decoder.Buffered())
			return nil, fmt.Errorf("%s: %.100q is not the result of a part: %w", name, next, err)
		case checkPart(part.Part) != nil:
			return nil, fmt.Errorf("%s holds JSON that `simrun fuzz --part I --parts N` did not print", name)
		}
		parts = append(parts, part)
	}
}

// mostParts is the most pods that an Indexed Job can have.
const mostParts = 100_000

func checkPart(part explore.Part) error {
	if isAmongThem := 0 <= part.Index && part.Index < part.Of; !isAmongThem || part.Of > mostParts {
		return fmt.Errorf("--parts must be from 1 to %d, and --part from 0 to one less than that", mostParts)
	}
	return nil
}

func checkParts(parts []partResult) error {
	if len(parts) == 0 {
		return errors.New("there is no part to merge: a pod prints its result only when it ends")
	}
	first, seen := parts[0], map[int]bool{}
	for _, one := range parts {
		if one.Plan != first.Plan || one.Part.Of != first.Part.Of {
			return fmt.Errorf("these are not parts of one fuzz: part %d of %d has %+v, and part %d of %d has %+v",
				first.Part.Index, first.Part.Of, first.Plan, one.Part.Index, one.Part.Of, one.Plan)
		}
		if seen[one.Part.Index] {
			return fmt.Errorf("part %d is given twice", one.Part.Index)
		}
		seen[one.Part.Index] = true
	}
	var missing []int
	for index := range first.Part.Of {
		if !seen[index] {
			missing = append(missing, index)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("of the %d parts, these are missing: %v", first.Part.Of, missing)
	}
	return nil
}

// merge keeps the failures of the lowest seeds. Each part has found its own lowest, so those are among them.
func merge(parts []partResult) hunt {
	var sum explore.Sum
	findings := []huntFinding{}
	for _, part := range parts {
		sum.Add(part.Figures, part.Durations)
		findings = append(findings, part.Findings...)
	}
	slices.SortFunc(findings, func(a, b huntFinding) int { return a.Run - b.Run })
	return hunt{Figures: sum.Figures(), Findings: findings[:min(len(findings), max(parts[0].Plan.Findings, 1))]}
}
