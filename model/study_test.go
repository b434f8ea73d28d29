package model

import (
	"testing"

	"regpath/model/analysis"
)

// pageReader reads one of the analyses behind a page.
type pageReader[P any] func(*analysis.State) (P, analysis.Section)

func (read pageReader[P]) look(s *State) { read(s.State) }

// studyOf returns a finished page.
func studyOf[P any](t *testing.T, read pageReader[P], line string) (*State, P, analysis.Section) {
	t.Helper()
	e := watch(start(t, line), read.look)
	wait(t, e)
	part, on := read(e.State().State)
	return e.State(), part, on
}

func worksAgain[P any](t *testing.T, read pageReader[P], slow bool) {
	t.Helper()
	e := watch(start(t, "sine --width 0.5 --gamma 0.01"), read.look)
	wait(t, e)
	s := e.StepGamma(true, true)
	s.Study.Offset = 0.25
	e.Set(s)
	if part, on := read(e.State().State); e.Busy() != slow || e.State().Stale != slow || on.Data == nil {
		t.Errorf("%T: busy %t, stale %t, blank %t", part, e.Busy(), e.State().Stale, on.Data == nil)
	}
}

func TestOnlyTheUnitsPageWorksAgainWhenGammaOrThePointMoves(t *testing.T) {
	worksAgain(t, (*analysis.State).Modified, false)
	worksAgain(t, (*analysis.State).Fourier, false)
	worksAgain(t, (*analysis.State).Gram, false)
	worksAgain(t, (*analysis.State).Weights, false)
	worksAgain(t, (*analysis.State).LearningCurves, false)
	worksAgain(t, (*analysis.State).Bias, false)
	worksAgain(t, (*analysis.State).Mercer, false)
	worksAgain(t, (*analysis.State).Picard, false)
	worksAgain(t, (*analysis.State).Limit, false)
	worksAgain(t, (*analysis.State).Stability, false)
	worksAgain(t, (*analysis.State).Smoothness, false)
	worksAgain(t, (*analysis.State).Evaluation, false)
	worksAgain(t, (*analysis.State).Rebuilt, false)
	worksAgain(t, (*analysis.State).Features, false)
	worksAgain(t, (*analysis.State).Inverse, false)
	worksAgain(t, (*analysis.State).Representer, false)
	worksAgain(t, (*analysis.State).Population, false)
	worksAgain(t, (*analysis.State).Losses, false)
	worksAgain(t, (*analysis.State).Units, true)
}

func TestAPageStaysUntilItsSuccessorIsReady(t *testing.T) {
	var on analysis.Section
	e := watch(start(t, "sine --width 0.5 --gamma 0.01"), func(s *State) { _, on = s.Inverse() })
	wait(t, e)
	before, s := e.State().Data, e.Settings()
	s.Data = "sine(rows=50)"
	for e.Set(s); e.State().Data == before; {
		deliver(t, e, e.Jobs()[0])
	}
	if on.Data != before || !e.State().Stale {
		t.Errorf("the old page is gone, or is not marked (stale %t)", e.State().Stale)
	}
	if wait(t, e); on.Data != e.State().Data || e.State().Stale {
		t.Errorf("the new page has not come (stale %t)", e.State().Stale)
	}
}

func TestAPageThatCannotBeWorkedOutSaysWhyAndKeepsTheSettings(t *testing.T) {
	// The rows that are left lie in the kernel's domain, but the inputs' law does not.
	_, part, on := studyOf(t, (*analysis.State).Mercer, "demo --omit 1-20 --kernel features(sqrt(x-1))")
	if on.Absent == "" || part.Gram == nil {
		t.Errorf("absent: %q, with %d eigenvalues", on.Absent, len(part.Gram))
	}
}

func TestAtIsAShare(t *testing.T) {
	for _, value := range []string{"-0.1", "1.5", "NaN", "0.1,0.2"} {
		_, err := Settings{}.With("at", value)
		wantError(t, err, "from 0 to 1")
	}
}
