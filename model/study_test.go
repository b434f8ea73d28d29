package model

import (
	"fmt"
	"testing"
)

func TestOnlyTheUnitsPageWorksAgainWhenGammaOrThePointMoves(t *testing.T) {
	for _, v := range []View{KernelView, TheoryView} {
		for _, page := range v.Pages() {
			e := explore(t, fmt.Sprint("sine --width 0.5 --gamma 0.01 --view ", v, " --page ", page))
			s := e.StepGamma(true, true)
			s.Study.Offset = 0.25
			e.Set(s)
			if r, slow := e.Result(), page == UnitsPage; e.Busy() != slow || r.Stale != slow || r.Study.Data == nil {
				t.Errorf("%v: busy %t, stale %t, blank %t", page, e.Busy(), r.Stale, r.Study.Data == nil)
			}
		}
	}
}

func TestAPageStaysUntilItsSuccessorIsReady(t *testing.T) {
	e := explore(t, "sine --width 0.5 --gamma 0.01 --view theory")
	before, s := e.Result().Data, e.Settings()
	s.Data = "sine(rows=50)"
	for e.Set(s); e.Result().Data == before; {
		finish(t, e, e.Jobs()[0])
	}
	if r := e.Result(); r.Study.Data != before || !r.Stale {
		t.Errorf("the old page is gone, or is not marked (stale %t)", r.Stale)
	}
	wait(t, e)
	if r := e.Result(); r.Study.Data != r.Data || r.Stale {
		t.Errorf("the new page has not come (stale %t)", r.Stale)
	}
}

func TestAPageThatCannotBeWorkedOutSaysWhyAndKeepsTheSettings(t *testing.T) {
	// The rows that are left lie in the kernel's domain, but the inputs' law does not.
	r := explore(t, "demo --omit 1-20 --kernel features(sqrt(x-1)) --view theory").Result()
	if r.Study.Absent == "" || r.Study.Solutions.Pseudo.X == nil {
		t.Errorf("absent: %q, with %d points of the pseudosolution", r.Study.Absent, len(r.Study.Solutions.Pseudo.X))
	}
}

func TestAtIsAShare(t *testing.T) {
	for _, value := range []string{"-0.1", "1.5", "NaN", "0.1,0.2"} {
		_, err := Settings{}.With("at", value)
		wantError(t, err, "from 0 to 1")
	}
}
