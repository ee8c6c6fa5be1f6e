package main

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A bug that is not found costs all of its runs. So the bugs that have not been found yet are planted together, and
// share one pass over the seeds. A seed that fails is run again with each of them alone, and only that counts as
// finding it. One bug may hide another, so this can find fewer than hunting each alone, but never more.

// huntTogether returns how each mutant was found, by its name.
func (h *hunter) huntTogether(ctx context.Context, all []mutant) (map[string]catch, error) {
	caught := map[string]catch{}
	for left := all; len(left) > 0; {
		var group []mutant
		group, left = h.compatible(left)
		if err := h.huntGroup(ctx, group, caught); err != nil {
			return nil, err
		}
	}
	return caught, nil
}

// compatible picks mutants that are in one binary, and of which no two change the same function.
func (h *hunter) compatible(all []mutant) (group, rest []mutant) {
	var taken []function
	isTaken := func(changed function) bool { return slices.Contains(taken, changed) }
	for _, m := range all {
		if h.binaries[m.Name] != h.binaries[all[0].Name] || slices.ContainsFunc(h.changes[m.Name], isTaken) {
			rest = append(rest, m)
		} else {
			group, taken = append(group, m), append(taken, h.changes[m.Name]...)
		}
	}
	return group, rest
}

func (h *hunter) huntGroup(ctx context.Context, group []mutant, caught map[string]catch) error {
	for seed := 1; seed <= h.runs && len(group) > 0; seed++ {
		first, err := h.fuzz(ctx, group, seed, h.runs, false)
		if err != nil || first.property == "" {
			return err
		}
		seed = first.seed
		if isNoCatch, err := h.failsByItself(ctx, seed); err != nil {
			return err
		} else if isNoCatch {
			continue
		}
		alone := make([]catch, len(group))
		var workers errgroup.Group
		workers.SetLimit(runtime.GOMAXPROCS(0))
		for i := range group {
			workers.Go(func() (err error) {
				alone[i], err = h.fuzz(ctx, group[i:i+1], seed, seed, false)
				return err
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		var unfound []mutant
		for i, m := range group {
			if caught[m.Name] = alone[i]; alone[i].property == "" {
				unfound = append(unfound, m)
			}
		}
		group = unfound
	}
	return nil
}
