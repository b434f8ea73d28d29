package model

import (
	"context"
	"testing"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

func lookingAhead(t *testing.T, w World) *Exploration {
	t.Helper()
	s := settings(t, "sine(rows=600) --width 0.56")
	e := watch(Explore(t.Context(), w, load(t, s), s), func(*State) {})
	e.LookAhead()
	wait(t, e)
	return e
}

// rest runs the jobs that nobody waits for, and returns how many there were.
func rest(t *testing.T, e *Exploration) (count int) {
	t.Helper()
	for due := e.Jobs(); len(due) > 0; due = e.Jobs() {
		if _, shown := e.Progress(); e.Busy() || shown || len(due) > 1 {
			t.Fatalf("there are %d jobs at once, or they make the exploration busy", len(due))
		}
		deliver(t, e, due[0])
		count++
	}
	return count
}

func TestAfterARestTheNextWidthTakesNoDecomposition(t *testing.T) {
	for _, rungs := range []int{1, -1} {
		for _, c := range []struct {
			cache int64
			jobs  int
		}{{1 << 28, 2}, {1 << 10, 0}} {
			e := lookingAhead(t, World{Cache: NewCache(c.cache)})
			if got := rest(t, e); got != c.jobs {
				t.Errorf("with a cache of %d bytes there were %d jobs", c.cache, got)
			}
			if e.Set(e.StepGamma(true, false)); rest(t, e) != 0 {
				t.Error("a step of γ had the widths prepared again")
			}
			if e.Set(e.StepWidth(rungs)); wait(t, e)[fit.Decomposing] != (c.jobs == 0) {
				t.Errorf("after %d jobs, a step of %d rungs decomposed: %t", c.jobs, rungs, c.jobs != 0)
			}
		}
	}
}

func TestLookingAheadGivesWayUnlessItIsWhatIsAskedFor(t *testing.T) {
	for rungs, kept := range map[int]bool{1: true, -1: false, 3: false} {
		e := lookingAhead(t, World{Cache: NewCache(1 << 28)})
		job := e.Jobs()[0]
		if e.Set(e.StepWidth(rungs)); job.Wanted() != kept {
			t.Errorf("after a step of %d rungs the job is wanted: %t", rungs, !kept)
		}
	}
}

func TestIdleWorkGivesWayToOtherExplorers(t *testing.T) {
	budget := jobs.NewBudget(2, 1<<30)
	ended := func() bool {
		ctx, done := budget.Idle(t.Context())
		defer done()
		return ctx.Err() != nil
	}
	admit := func(ctx context.Context) func() {
		leave, err := budget.Admit(ctx, jobs.Cost{})
		if err != nil {
			t.Fatal(err)
		}
		return leave
	}
	idle, done := budget.Idle(t.Context())
	if admit(idle)(); idle.Err() != nil || !ended() {
		t.Error("idle work cancelled itself, or let a second piece in")
	}
	leave := admit(t.Context())
	yielded := idle.Err() != nil
	if done(); !yielded || !ended() {
		t.Error("idle work went on beside real work")
	}
	if leave(); ended() {
		t.Error("idle work is refused on an idle machine")
	}
}
