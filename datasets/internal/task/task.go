// Package task runs work on other goroutines and brings their panics back as errors.
package task

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Failed starts the message of a panic.
const Failed = "the reader failed: "

// Guard calls f and turns a panic into an error.
func Guard(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s%v", Failed, r)
		}
	}()
	return f()
}

// Start runs f in the background. The function it returns waits for f, and may be called once.
func Start(f func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- Guard(f) }()
	return func() error { return <-done }
}

// Each calls f(0) to f(n-1) on all cores, and stops early if ctx ends.
func Each(ctx context.Context, n int, f func(i int)) error {
	var next atomic.Int64
	work := func() error {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			f(i)
		}
		return ctx.Err()
	}
	var group errgroup.Group
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error { return Guard(work) })
	}
	return group.Wait()
}
