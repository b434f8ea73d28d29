package model

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"regpath/model/fit"
	"regpath/model/internal/tune"
	"regpath/solver"
)

func TestGammaKeysCauseNoDecomposition(t *testing.T) {
	for _, data := range []string{"sine(rows=700)", "friedman(rows=400) --width 4"} {
		e := explore(t, data)
		first, seen := e.State(), map[float64]bool{}
		for i := range 60 {
			e.Set(e.StepGamma(i >= 25, i%7 == 0))
			r := e.State()
			if r.Stale || fit.SpectrumOf(r.Path).Spectrum != fit.SpectrumOf(first.Path).Spectrum || math.IsNaN(r.LOOMSE) {
				t.Fatalf("%s, key %d: the new fit is not there at once", data, i)
			}
			if tasks := wait(t, e); len(tasks) > 0 {
				t.Fatalf("%s, key %d: caused %v", data, i, tasks)
			}
			seen[r.Gamma] = true
		}
		if len(seen) < 20 {
			t.Errorf("%s: γ took only %d values", data, len(seen))
		}
		if e.Set(e.StepWidth(-11)); !wait(t, e)[fit.Decomposing] {
			t.Errorf("%s: a width key is not seen to decompose, so this test proves nothing", data)
		}
	}
}

func TestAStepBackUndoesAGammaStep(t *testing.T) {
	e := explore(t, "sine")
	pick := e.State().Gamma
	for _, up := range slices.Concat(slices.Repeat([]bool{false}, 9), slices.Repeat([]bool{true}, 9)) {
		e.Set(e.StepGamma(up, false))
	}
	if got := e.State().Gamma; got != pick {
		t.Errorf("came back to %v from %v", got, pick)
	}
}

func TestAStaleResultNeverReplacesANewerOne(t *testing.T) {
	e := explore(t, "sine --width 1")
	e.Set(e.StepWidth(-1))
	older := e.Jobs()[0]
	if !older.Run() {
		t.Fatal("the older job has no result to deliver late")
	}
	e.Set(e.StepWidth(-1))
	if r := e.State(); !r.Stale || r.Width != 1 {
		t.Errorf("while it waits, the picture is at width %v and stale is %v", r.Width, r.Stale)
	}
	wait(t, e)
	if err := e.Finish(older); err != nil {
		t.Fatal(err)
	}
	wait(t, e)
	if r := e.State(); r.Stale || r.Width != 0.68 {
		t.Errorf("the picture is at width %v", r.Width)
	}
}

func TestAHeldWidthKeyQueuesNothing(t *testing.T) {
	e := explore(t, "sine(rows=900) --width 0.1")
	var started []*Job
	for range 10 {
		e.Set(e.StepWidth(1))
		started = append(started, e.Jobs()...)
	}
	wanted := slices.DeleteFunc(started, func(j *Job) bool { return !j.Wanted() })
	if width, _ := e.Settings().Width.Value(); len(wanted) != 1 || width != 0.68 {
		t.Errorf("%d jobs are alive, for width %v", len(wanted), width)
	}
}

func TestARecentWidthIsNotSolvedAgain(t *testing.T) {
	e := explore(t, "friedman(rows=600) --width 3.2")
	first := fit.SpectrumOf(e.State().Path).Spectrum
	e.Set(e.StepWidth(1))
	wait(t, e)
	e.Set(e.StepWidth(-1))
	for e.Busy() {
		if deliver(t, e, e.queue.Oldest()); e.State().Traits.Preview {
			t.Fatal("a cached width was previewed")
		}
	}
	if fit.SpectrumOf(e.State().Path).Spectrum != first {
		t.Error("the spectrum is a new one")
	}
}

func TestASlowFitIsPreviewedFirst(t *testing.T) {
	for _, flags := range []string{"--width 4", ""} {
		e := start(t, "friedman(rows=600) "+flags)
		for e.State() == nil {
			deliver(t, e, e.queue.Oldest())
		}
		if r := e.State(); !r.Traits.Preview || fit.SpectrumOf(r.Path).Rank() > 120 {
			t.Errorf("%q: the first picture has rank %d", flags, fit.SpectrumOf(r.Path).Rank())
		}
		wait(t, e)
		if r := e.State(); r.Traits.Preview || r.Stale || !fit.SpectrumOf(r.Path).Exact() {
			t.Errorf("%q: the last picture is not the finished one", flags)
		}
	}
}

func TestTheSearchGivesWayToADial(t *testing.T) {
	e := start(t, "sine")
	for e.State() == nil {
		deliver(t, e, e.queue.Oldest())
	}
	shown := e.State().Width
	if !e.Searching() {
		t.Fatal("no search is running behind the first picture")
	}
	e.Set(e.StepGamma(true, false))
	searching := e.Searching()
	wait(t, e)
	if r := e.State(); searching || r.Width != shown || r.Traits.Preview {
		t.Errorf("the width moved from %v to %v", shown, r.Width)
	}
}

func TestAFailureKeepsTheState(t *testing.T) {
	e := explore(t, "nile --gamma 0.01")
	before := e.Settings()
	for word, bad := range map[string]Settings{
		"no such data": before.WithData("nothing"),
		"volume":       before.WithColumns(nil, "nothing"),
		"--memory":     settings(t, "nile --memory 100"),
		"--along":      settings(t, "nile --along nothing"),
	} {
		e.Set(bad)
		wantError(t, e.Wait(nil), word)
		wait(t, e)
		if r := e.State(); !slices.Equal(e.Settings().Args(), before.Args()) || r.Stale || r.Gamma != 0.01 {
			t.Errorf("after %q the settings are %q", bad.Args(), e.Settings().Args())
		}
	}
}

func TestRowsAreSampledUntilTheKeysRest(t *testing.T) {
	e := watch(explore(t, "surface(rows=1000) --width 1"), func(s *State) { s.Details() })
	e.Set(e.StepGamma(true, false))
	if p := e.State().Details(); p.Whole || len(p.Predicted) != 300 {
		t.Errorf("a key drew %d rows", len(p.Predicted))
	}
	wait(t, e)
	if p := e.State().Details(); !p.Whole || len(p.Predicted) != 1000 {
		t.Errorf("at rest %d rows are drawn", len(p.Predicted))
	}
}

func TestAPinOutlivesTheDials(t *testing.T) {
	e := explore(t, "sine --width 1 --gamma 0.001")
	want := e.State().Drawn.Mean
	e.Set(settings(t, "sine --width 0.3 --gamma 1 --pin 1,0.001"))
	wait(t, e)
	if got := e.State().Pinned.Drawn.Mean; !slices.Equal(got, want) {
		t.Error("the pinned curve is not the one that was pinned")
	}
}

func TestTheCacheKeepsToItsBytes(t *testing.T) {
	s := settings(t, "sine(rows=300) --gamma 1")
	w := World{Cache: NewCache(1 << 20)}
	decomposes := func(at tune.Rung) (slow bool) {
		runtime.GC()
		s.Width = Fixed(at.Width())
		if _, err := Fit(t.Context(), w, load(t, s), s, func(p Progress) { slow = slow || p.Task == fit.Decomposing }); err != nil {
			t.Fatal(err)
		}
		return slow
	}
	for r := range tune.Rung(12) {
		decomposes(r - 12)
	}
	if newest, oldest, bytes := decomposes(-1), decomposes(-12), w.Cache.Bytes(); bytes > 1<<20 || !oldest || newest {
		t.Errorf("it holds %d bytes, and has lost the oldest: %v, the newest: %v", bytes, oldest, newest)
	}
}

func TestIdenticalSearchesInFlightRunOnce(t *testing.T) {
	s := settings(t, "sine")
	explore := func(visitors int) (spectra []*solver.Spectrum, bytes int64) {
		w := World{Cache: NewCache(1 << 28), Budget: NewBudget(2, 4<<30)}
		spectra = make([]*solver.Spectrum, visitors)
		var all sync.WaitGroup
		for i := range spectra {
			d := load(t, s)
			all.Go(func() {
				if f, err := Fit(t.Context(), w, d, s, nil); err != nil {
					t.Error(err)
				} else {
					spectra[i] = fit.SpectrumOf(f.Path).Spectrum
				}
			})
		}
		all.Wait()
		defer runtime.KeepAlive(w.Cache)
		return spectra, w.Budget.Held()
	}
	_, alone := explore(1)
	spectra, together := explore(8)
	if len(slices.Compact(spectra)) != 1 || together != alone || alone == 0 {
		t.Errorf("eight at once made %d bytes of spectra, and one alone %d", together, alone)
	}
}

func TestTheSearchSeesDetailThatThinnedRowsHide(t *testing.T) {
	// The noise alone leaves 0.01, and a fit that misses the ripple 0.055.
	if r := fitData(t, twoScales(t, 1000, 120), Settings{}).Report; r.LOOMSE > 0.03 {
		t.Errorf("width %v leaves %v", r.Width, r.LOOMSE)
	}
}

func TestThePictureDuringASearchShowsFineDetail(t *testing.T) {
	e := Explore(t.Context(), World{}, twoScales(t, 900, 150), Settings{Data: "-"})
	for e.State() == nil {
		deliver(t, e, e.queue.Oldest())
	}
	if r := e.State(); !e.Searching() || r.LOOMSE > 0.04 { // a fit that misses the ripple leaves 0.055
		t.Errorf("the first picture, at width %v, leaves %v", r.Width, r.LOOMSE)
	}
}

func TestDetailTooFineToSeeOpensZoomedIn(t *testing.T) {
	d := twoScales(t, 1000, 170)
	e := Explore(t.Context(), World{}, d, Settings{Data: "-"})
	wait(t, e)
	opening := e.State().Viewport.Frame
	if extent := e.State().Viewport.Extents[0]; opening.Zoom < 1 || extent.Max < d.Inputs[0].Max {
		t.Fatalf("it opens on %+v", opening)
	}
	e.Set(e.StepWidth(6))
	if wait(t, e); e.State().Viewport.Frame != opening {
		t.Errorf("a width key moved the frame to %+v", e.State().Viewport.Frame)
	}
}

func TestAMachinesMemoryLowersTheRankWhateverTheFlagsAllow(t *testing.T) {
	s := settings(t, "friedman(rows=700) --width 3 --memory 1TB")
	f, err := Fit(t.Context(), World{MaxMemory: 8 << 20}, load(t, s), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	if bytes := fit.SpectrumOf(f.Path).Bytes(); f.Report.Exact || bytes > 8<<20 {
		t.Errorf("got %+v, in %d bytes", f.Report, bytes)
	}
}

func TestVeryManyRowsAreThinnedForDrawingButKeepTheWorst(t *testing.T) {
	s := settings(t, "sine(rows=120000) --width 3 --gamma 0.001 --view residuals")
	all := fitData(t, load(t, s), s).Details().LOOResidual
	e := watch(Explore(t.Context(), World{}, load(t, s), s), func(s *State) { s.Details() })
	wait(t, e)
	d := e.State().Details()
	if worst := fit.Largest(all, 1)[0]; len(d.Fitted) > 100_040 || d.Data.RowNumber(d.Worst[0]) != worst+1 || d.LOOResidual[d.Worst[0]] != all[worst] {
		t.Errorf("%d rows are drawn, and the worst of them is row %d", len(d.Fitted), d.Data.RowNumber(d.Worst[0]))
	}
	e.Set(e.StepGamma(true, true))
	if e.Set(s); e.State().Details().Whole {
		t.Error("a sweep back to the same γ draws every row")
	}
}
