package model

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"regpath/solver"
)

// quickWork is the most rows × rank² that counts as quick.
const quickWork = 2e9

// A Budget shares cores and memory among the explorations of one process.
// Slow work takes turns on one core each, and quick work has turns of its own,
// so that it never waits behind the slow. A nil Budget sets no limit.
type Budget struct {
	slow, quick *semaphore.Weighted
	// share is the memory of one piece of work. held is that of the results
	// still in use, which may reach limit.
	share, limit int64
	held         atomic.Int64
}

// NewBudget returns a budget of so many cores and bytes. Half the memory is for
// work in hand, and half for its results, those in a [Cache] included.
func NewBudget(cores int, memory int64) *Budget {
	turns := int64(max(cores, 1))
	return &Budget{slow: semaphore.NewWeighted(turns), quick: semaphore.NewWeighted(turns), share: memory / (4 * turns), limit: memory / 2}
}

var errOverBudget = errors.New("the memory that is shared with others is full; try again later, or with fewer rows")

// admit waits for a turn to work on so many rows. It returns the options to
// work with, and the function that ends the turn.
func (w World) admit(ctx context.Context, rows int, s spec, progress func(float64)) (solver.Options, func(), error) {
	options, b := solver.Options{MaxRank: s.rank, Memory: int64(s.memory), Progress: progress}, w.Budget
	if b == nil {
		return options, func() {}, nil
	}
	options.Workers, options.Memory = 1, min(cmp.Or(options.Memory, b.share), b.share)
	turns := b.slow
	if rank := float64(min(cmp.Or(s.rank, rows), rows)); float64(rows)*rank*rank <= quickWork {
		turns = b.quick
	}
	if err := turns.Acquire(ctx, 1); err != nil {
		return options, nil, err
	}
	if b.held.Load() > b.limit {
		runtime.GC() // so that what is no longer in use is counted off for the next try
		turns.Release(1)
		return options, nil, errOverBudget
	}
	return options, func() { turns.Release(1) }, nil
}

// charge counts a result's bytes against a budget for as long as anything refers to it.
func charge[T any](b *Budget, result *T, bytes int64) {
	if b != nil {
		b.held.Add(bytes)
		runtime.AddCleanup(result, func(bytes int64) { b.held.Add(-bytes) }, bytes)
	}
}
