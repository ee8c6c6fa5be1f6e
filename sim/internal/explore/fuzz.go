package explore

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Finding is a violation that the fuzzer found.
type Finding struct {
	// Seed is the fuzzer's, from which Draw returns the Trial.
	Seed  uint64
	Trial Trial
	Verdict
}

// Seeds are consecutive, and each stands for a trial.
type Seeds struct {
	First uint64
	Runs  int
	// Part is the share of them that is judged.
	Part Part
	Draw func(seed uint64) Trial
}

// Fuzz judges the trials of consecutive seeds on all cores, until ctx ends, runs are done or it has enough findings.
// Those are of the lowest failing seeds, and so do not depend on the number of cores.
func Fuzz(ctx context.Context, seeds Seeds, enough int, tally *Tally) []Finding {
	return search(ctx, seeds.Part.Runs(seeds.Runs), enough, func(i int) (Finding, bool) {
		started, seed := time.Now(), seeds.First+uint64(seeds.Part.run(i))
		trial := seeds.Draw(seed)
		verdict := trial.Judge()
		tally.add(time.Since(started), verdict.Coverage)
		return Finding{seed, trial, verdict}, verdict.Violation != nil
	})
}

// search calls try for 0 to n-1 on all cores, and returns the first of what it finds, in order.
func search[T any](ctx context.Context, n, enough int, try func(i int) (T, bool)) []T {
	type indexed struct {
		index int
		value T
	}
	var (
		next, count atomic.Int64
		mu          sync.Mutex
		found       []indexed
		workers     sync.WaitGroup
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for ctx.Err() == nil && int(count.Load()) < enough {
				i := int(next.Add(1) - 1)
				if i >= n {
					return
				}
				if value, hit := try(i); hit {
					count.Add(1)
					mu.Lock()
					found = append(found, indexed{i, value})
					mu.Unlock()
				}
			}
		})
	}
	workers.Wait()
	slices.SortFunc(found, func(a, b indexed) int { return a.index - b.index })
	values := make([]T, min(len(found), enough))
	for i := range values {
		values[i] = found[i].value
	}
	return values
}
