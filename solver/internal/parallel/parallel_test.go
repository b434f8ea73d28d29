package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestForRunsEachChunkOnceOnAFreeWorker(t *testing.T) {
	for _, team := range []Team{0, 1, 5} {
		for _, n := range []int{0, 1, 3, 1000} {
			calls, busy := make([]int, n), make([]atomic.Bool, team.Workers())
			err := team.For(t.Context(), n, func(worker, i int) {
				if busy[worker].Swap(true) {
					t.Errorf("two calls share worker %d", worker)
				}
				calls[i]++
				runtime.Gosched()
				busy[worker].Store(false)
			})
			if err != nil {
				t.Fatal(err)
			}
			checkCalls(t, calls, 1)
		}
	}
}

func checkCalls(t *testing.T, calls []int, want int) {
	t.Helper()
	for i, got := range calls {
		if got != want {
			t.Fatalf("chunk %d of %d ran %d times, want %d", i, len(calls), got, want)
		}
	}
}

func TestForStartsNothingAfterCancellation(t *testing.T) {
	for _, team := range []Team{1, 3} {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int32
		err := team.For(ctx, 1000, func(_, _ int) {
			calls.Add(1)
			cancel()
		})
		if !errors.Is(err, context.Canceled) || int(calls.Load()) > team.Workers() {
			t.Errorf("%d workers: %d calls, error %v", team, calls.Load(), err)
		}
	}
}

// withCores lets a crew have n workers, whatever the machine.
func withCores(t *testing.T, n int) {
	t.Helper()
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestPanicsReachTheCaller(t *testing.T) {
	withCores(t, 2)
	for name, loop := range map[string]func(body func(i int)){
		"team": func(body func(int)) { _ = Team(2).For(t.Context(), 2, func(_, i int) { body(i) }) },
		"crew": func(body func(int)) { Team(2).WithCrew(func(c *Crew) { c.For(2, body) }) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if report := fmt.Sprint(recover()); !strings.Contains(report, "broken") || !strings.Contains(report, "parallel_test.go") {
					t.Errorf("the panic lacks its value or its origin: %s", report)
				}
			}()
			var both sync.WaitGroup
			both.Add(2)
			loop(func(int) {
				both.Done()
				both.Wait() // so one of the panics is on another goroutine
				panic("broken")
			})
		})
	}
}

func TestCrewFinishesEachLoopBeforeTheNext(t *testing.T) {
	for _, cores := range []int{1, 2, 5} {
		withCores(t, cores)
		Team(8).WithCrew(func(c *Crew) {
			for _, n := range []int{0, 1, 2, 7, 64} {
				calls := make([]int, n)
				for round := 1; round <= 100; round++ {
					c.For(n, func(i int) { calls[i]++ })
					checkCalls(t, calls, 2*round-1)
					c.Queue(n, func(i int) { calls[i]++ })
					checkCalls(t, calls, 2*round)
				}
			}
		})
	}
}

func TestCrewSleepsWhenIdleAndWakes(t *testing.T) {
	withCores(t, 2)
	Team(2).WithCrew(func(c *Crew) {
		untilOneSleeps := func() {
			for c.sleepers.Load() == 0 {
				runtime.Gosched()
			}
		}
		untilOneSleeps()
		var both sync.WaitGroup
		both.Add(2)
		c.For(2, func(i int) {
			both.Done()
			if both.Wait(); i == 1 {
				untilOneSleeps() // the lead, this time
			}
		})
		untilOneSleeps()
	})
}
