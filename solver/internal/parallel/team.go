// Package parallel shares loops between cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Team is a number of workers. Zero or less means GOMAXPROCS.
type Team int

// Workers returns the size of the team, at least 1.
func (t Team) Workers() int {
	if t > 0 {
		return int(t)
	}
	return runtime.GOMAXPROCS(0)
}

// For calls body once for each chunk i in [0, n) and waits for all the calls.
// Chunks are handed out in order to whichever worker is free. Calls that
// overlap in time have different values of worker, all below t.Workers(), so it
// can index scratch space. Worker 0 is the caller's goroutine. For a result that
// is the same on every run, keep partial sums by chunk, not by worker.
//
// Once ctx is done no further chunk starts, and For returns ctx's error. A panic
// in body is raised again on the caller's goroutine.
func (t Team) For(ctx context.Context, n int, body func(worker, i int)) error {
	workers := min(t.Workers(), n)
	if workers <= 1 {
		for i := 0; i < n && ctx.Err() == nil; i++ {
			body(0, i)
		}
		return ctx.Err()
	}

	var (
		next  atomic.Int64
		fault fault
		wg    sync.WaitGroup
	)
	work := func(worker int) {
		defer fault.catch()
		for ctx.Err() == nil && !fault.happened() {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			body(worker, i)
		}
	}
	for worker := 1; worker < workers; worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	fault.raise()
	return ctx.Err()
}

// fault carries the first panic of any worker, with that worker's stack, to the
// goroutine that waits for them.
type fault struct {
	first atomic.Pointer[string]
}

// catch must be deferred directly.
func (f *fault) catch() {
	if value := recover(); value != nil {
		report := fmt.Sprintf("%v\n\n%s", value, debug.Stack())
		f.first.CompareAndSwap(nil, &report)
	}
}

func (f *fault) happened() bool { return f.first.Load() != nil }

func (f *fault) raise() {
	if report := f.first.Load(); report != nil {
		panic(*report)
	}
}
