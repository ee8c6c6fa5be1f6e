// Command mutants plants bugs in the operator, through go build -overlay, and reports how the simulator finds each.
// It runs in the repository's root. Arguments name the mutants to plant; by default all are.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"
)

func main() {
	limit := flag.Duration("time", time.Minute, "how long fuzzing may take to find each bug")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args(), *limit)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string, limit time.Duration) error {
	all, err := loadMutants()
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

	var steps []int
	var failures []error
	fmt.Printf(rowFormat, "PLANTED BUG", "FUZZING ALONE", "RUNS", "SECONDS", "STEPS", "ITS SCENARIO")
	for _, m := range all {
		found, err := hunt(ctx, &m, folder, limit)
		if err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
		found.print(&m)
		if found.property != "" {
			steps = append(steps, found.steps)
		}
		if found.scenarioFailure == "" {
			failures = append(failures, fmt.Errorf("%s passes with the bug %s", m.Scenario, m.Name))
		}
	}
	fmt.Printf("\nFuzzing alone found %d of %d, within %s each.", len(steps), len(all), limit)
	if slices.Sort(steps); len(steps) > 0 {
		fmt.Printf(" The median shrunk story has %d steps.", steps[len(steps)/2])
	}
	fmt.Println()
	return errors.Join(failures...)
}
