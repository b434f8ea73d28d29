package model

import (
	"math"
	"testing"
	"testing/synctest"

	"regpath/model/fit"
)

func TestADraftTakesThePreviewsPlaceUntilTheFitIsFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := settings(t, "friedman(rows=600) --width 3 --gamma 1e-5")
		budget := NewBudget(2, 4<<30)
		e := watch(Explore(t.Context(), World{Budget: budget}, load(t, s), s), func(*State) {})
		e.LookAhead()
		e.ahead.draftRows = 0
		deliverUntil := func(done func() bool) {
			for !done() {
				deliver(t, e, e.Jobs()[0])
			}
		}
		deliverUntil(func() bool { return e.State() != nil })
		preview, due := e.State(), e.Jobs()
		decomposing, awaiting := due[0], due[1]
		go awaiting.RunNow(nil)
		synctest.Wait()
		decomposing.RunNow(nil)
		synctest.Wait()

		if err := e.Finish(awaiting); err != nil {
			t.Fatal(err)
		}
		deliverUntil(func() bool { return e.State().Traits.Draft })
		draft := e.State()
		if e.Set(e.StepGamma(true, false)); !e.State().Traits.Draft || e.State().Gamma == draft.Gamma {
			t.Error("a step of γ did not move along the draft")
		}
		if _, saves := e.Fitter(); saves {
			t.Error("a draft can be saved")
		}

		e.Set(s)
		if err := e.Finish(decomposing); err != nil {
			t.Fatal(err)
		}
		wait(t, e)
		finished := e.State()
		inUse := fit.SpectrumOf(preview.Path).Bytes() + fit.SpectrumOf(draft.Path).Bytes() + fit.SpectrumOf(finished.Path).Bytes()
		if held := budget.Held(); held < inUse {
			t.Errorf("the budget counts %d bytes of %d", held, inUse)
		}
		if finished.Traits.Preview || math.Abs(draft.GCV/finished.GCV-1) > 1e-10 || math.Abs(preview.GCV/finished.GCV-1) < 1e-3 {
			t.Errorf("GCV went from %v by %v to %v", preview.GCV, draft.GCV, finished.GCV)
		}
	})
}

func TestNothingWaitsForADraftThatNeverComes(t *testing.T) {
	s := settings(t, "sine(rows=4500) --width 0.02")
	e := watch(Explore(t.Context(), World{}, load(t, s), s), func(*State) {})
	e.LookAhead()
	if wait(t, e); e.State().Traits.Preview || e.draft.path.Working() {
		t.Error("the fit is unfinished, or a job still waits for its draft")
	}
}
