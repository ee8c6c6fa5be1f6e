// Command mutants plants bugs in the operator, through go build -overlay, and reports how the simulator finds each.
// It runs in the repository's root. Arguments name the mutants to plant; by default all are.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
)

func main() {
	runs := flag.Int("runs", 10_000, "how many runs fuzzing may take to find each bug")
	catalogue := flag.String("catalogue", "sim/internal/mutants/mutants.yaml", "the `file` that lists the bugs")
	alone := flag.Bool("alone", false, "give each bug runs of its own, and shrink its story, which takes much longer")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *catalogue, flag.Args(), *runs, *alone)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, catalogue string, names []string, runs int, alone bool) error {
	all, err := loadMutants(catalogue)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m mutant) bool { return m.Name == name }) {
			return fmt.Errorf("there is no mutant %s", name)
		}
	}
	all = slices.DeleteFunc(all, func(m mutant) bool { return len(names) > 0 && !slices.Contains(names, m.Name) })
	folder, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	h := &hunter{runs: runs}
	if err := h.build(ctx, all, folder); err != nil {
		return err
	}
	hunt := h.huntTogether
	if alone {
		hunt = h.huntAlone
	}
	caught, err := hunt(ctx, all)
	if err != nil {
		return err
	}
	return h.report(ctx, all, caught)
}

// report prints a line for each mutant, and fails for those that pass their own scenario.
func (h *hunter) report(ctx context.Context, all []mutant, caught map[string]catch) error {
	const row = "%-44s %-14s %6s %6s  %s\n"
	fmt.Printf(row, "PLANTED BUG", "FUZZING ALONE", "SEED", "STEPS", "ITS SCENARIO")
	count := 0
	for _, m := range all {
		found, seed, verdict, failure := caught[m.Name], "", "", ""
		if found.property != "" {
			count, seed = count+1, strconv.Itoa(found.seed)
		}
		if m.Scenario != "" {
			var err error
			if failure, err = h.failureOfItsScenario(ctx, m); err != nil {
				return err
			}
			if verdict = m.Scenario + " fails"; failure == "" {
				verdict = m.Scenario + " passes"
				h.failures = append(h.failures, fmt.Errorf("%s passes with the bug %s", m.Scenario, m.Name))
			}
		}
		fmt.Printf(row, m.Name, cmp.Or(found.property, "not found"), seed, found.steps, cmp.Or(verdict, found.message))
		if m.Incident {
			fmt.Printf("    %s\n", failure)
		}
	}
	fmt.Printf("\nFuzzing alone found %d of %d, within %d runs each.\n", count, len(all), h.runs)
	return errors.Join(h.failures...)
}

// build makes one simrun for most mutants, and one each for the others.
func (h *hunter) build(ctx context.Context, all []mutant, folder string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	planted, err := plantTogether(root, all)
	if err != nil {
		return err
	}
	shared := filepath.Join(folder, "simrun")
	if err := planted.files.build(ctx, shared); err != nil {
		return err
	}
	h.binaries, h.changes = map[string]string{unmutated.Name: shared}, planted.changes
	for _, m := range all {
		if h.binaries[m.Name] = shared; !slices.Contains(planted.apart, m.Name) {
			continue
		}
		h.binaries[m.Name] = shared + "-" + m.Name
		files, err := m.apply(root)
		if err == nil {
			err = files.build(ctx, h.binaries[m.Name])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	return nil
}
