package model

import (
	"math"
	"slices"
	"testing"
)

func TestGammaKeysCauseNoDecomposition(t *testing.T) {
	for _, data := range []string{"sine(rows=700)", "friedman(rows=400) --width 4"} {
		e := explore(t, data)
		e.world.Cache = nil // so that nothing is hidden by it
		first, seen := e.Result(), map[float64]bool{}
		for i := range 60 {
			e.Set(e.StepGamma(i >= 25, i%7 == 0))
			r := e.Result()
			if r.Stale || r.Solution.Spectrum != first.Solution.Spectrum || math.IsNaN(r.LOOMSE) {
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
		if e.Set(e.StepWidth(1)); !wait(t, e)[decomposing] {
			t.Errorf("%s: a width key is not seen to decompose, so this test proves nothing", data)
		}
	}
}

func TestAStepBackUndoesAGammaStep(t *testing.T) {
	e := explore(t, "sine")
	pick := e.Result().Gamma
	for _, up := range slices.Concat(slices.Repeat([]bool{false}, 9), slices.Repeat([]bool{true}, 9)) {
		e.Set(e.StepGamma(up, false))
	}
	if got := e.Result().Gamma; got != pick {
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
	if r := e.Result(); !r.Stale || r.Solution.Width != 1 {
		t.Errorf("while it waits, the picture is at width %v and stale is %v", r.Solution.Width, r.Stale)
	}
	wait(t, e)
	if err := e.Finish(older); err != nil {
		t.Fatal(err)
	}
	wait(t, e)
	if r := e.Result(); r.Stale || r.Solution.Width != 0.68 || e.solution.last().Width != 0.68 {
		t.Errorf("the picture is at width %v", r.Solution.Width)
	}
}

func TestAHeldWidthKeyQueuesNothing(t *testing.T) {
	e := explore(t, "sine(rows=900) --width 0.1")
	var started []*Job
	for range 10 {
		e.Set(e.StepWidth(1))
		started = append(started, e.Jobs()...)
	}
	wanted := slices.DeleteFunc(started, func(j *Job) bool { return j.ctx.Err() != nil })
	if width, _ := e.Settings().Width.Value(); len(wanted) != 1 || width != 0.68 {
		t.Errorf("%d jobs are alive, for width %v", len(wanted), width)
	}
}

func TestARecentWidthIsNotSolvedAgain(t *testing.T) {
	e := explore(t, "friedman(rows=600) --width 3.2")
	first := e.Result().Solution.Spectrum
	e.Set(e.StepWidth(1))
	wait(t, e)
	e.Set(e.StepWidth(-1))
	for e.Busy() {
		if finish(t, e, e.queue.jobs[0]); e.Result().Preview {
			t.Fatal("a cached width was previewed")
		}
	}
	if e.Result().Solution.Spectrum != first {
		t.Error("the spectrum is a new one")
	}
}

func TestASlowFitIsPreviewedFirst(t *testing.T) {
	for _, flags := range []string{"--width 4", ""} {
		e := start(t, "friedman(rows=600) "+flags)
		for e.Result() == nil {
			finish(t, e, e.queue.jobs[0])
		}
		if r := e.Result(); !r.Preview || r.Solution.Spectrum.Rank() > previewRank {
			t.Errorf("%q: the first picture has rank %d", flags, r.Solution.Spectrum.Rank())
		}
		wait(t, e)
		if r := e.Result(); r.Preview || r.Stale || !r.Solution.Spectrum.Exact() {
			t.Errorf("%q: the last picture is not the finished one", flags)
		}
	}
}

func TestTheSearchGivesWayToADial(t *testing.T) {
	e := start(t, "sine")
	for e.Result() == nil {
		finish(t, e, e.queue.jobs[0])
	}
	search, shown := e.width.job, e.Result().Solution.Width
	if search == nil || search.ctx.Err() != nil {
		t.Fatal("no search is running behind the first picture")
	}
	e.Set(e.StepGamma(true, false))
	wait(t, e)
	if r := e.Result(); search.Run() || r.Solution.Width != shown || r.Preview {
		t.Errorf("the width moved from %v to %v", shown, r.Solution.Width)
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
		if r := e.Result(); !slices.Equal(e.Settings().Args(), before.Args()) || r.Stale || r.Gamma != 0.01 {
			t.Errorf("after %q the settings are %q", bad.Args(), e.Settings().Args())
		}
	}
}

func TestTheScreenAndTheCommandsAgree(t *testing.T) {
	for _, line := range []string{"engel", "sine --gamma 0.00123", "surface(rows=400) --width 1 --gamma 0", "moons"} {
		s := settings(t, line)
		solution, err := Solve(t.Context(), World{}, load(t, s), s, nil)
		if err != nil {
			t.Fatal(err)
		}
		want, _, err := solution.Estimate(t.Context(), s, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := explore(t, line).Result()
		if got.Solution.Width != solution.Width || got.Gamma != want.Gamma || got.DF != want.DF || math.Abs(got.LOOMSE/want.LOOMSE-1) > 1e-9 {
			t.Errorf("%s: the screen has %+v, LOO %v; the commands %+v, LOO %v", line, got.Summary, got.LOOMSE, want.Summary, want.LOOMSE)
		}
	}
}

func TestRowsAreSampledUntilTheKeysRest(t *testing.T) {
	e := explore(t, "surface(rows=1000) --width 1")
	e.Set(e.StepGamma(true, false))
	if p := e.Result().Details(); p.Whole || len(p.Predicted) != sampleRows {
		t.Errorf("a key drew %d rows", len(p.Predicted))
	}
	wait(t, e)
	if p := e.Result().Details(); !p.Whole || len(p.Predicted) != 1000 {
		t.Errorf("at rest %d rows are drawn", len(p.Predicted))
	}
}

func TestAPinOutlivesTheDials(t *testing.T) {
	e := explore(t, "sine --width 1 --gamma 0.001")
	want := e.Result().Picture().Mean
	e.Set(settings(t, "sine --width 0.3 --gamma 1 --pin 1,0.001"))
	wait(t, e)
	if got := e.Result().Pinned.Picture().Mean; !slices.Equal(got, want) {
		t.Error("the pinned curve is not the one that was pinned")
	}
}

func TestTheCacheKeepsToItsBytes(t *testing.T) {
	s := settings(t, "sine(rows=300)")
	w, d := World{Cache: NewCache(1 << 20)}, load(t, s)
	for r := range rung(12) {
		if _, err := w.solve(t.Context(), d, s.spec((r - 12).width()), nil); err != nil {
			t.Fatal(err)
		}
	}
	_, oldest := w.Cache.get(d, s.spec(rung(-12).width()))
	_, newest := w.Cache.get(load(t, s), s.spec(rung(-1).width()))
	if w.Cache.bytes > 1<<20 || oldest || !newest {
		t.Errorf("it holds %d bytes, the oldest: %v, the newest: %v", w.Cache.bytes, oldest, newest)
	}
}

func TestThePictureDuringASearchShowsFineDetail(t *testing.T) {
	e := Explore(t.Context(), World{}, twoScales(t, 900, 150), Settings{Data: "-"})
	for e.Result() == nil {
		finish(t, e, e.queue.jobs[0])
	}
	if r := e.Result(); !e.Searching() || r.LOOMSE > 0.04 { // a fit that misses the ripple leaves 0.055
		t.Errorf("the first picture, at width %v, leaves %v", r.Solution.Width, r.LOOMSE)
	}
}

func TestDetailTooFineToSeeOpensZoomedIn(t *testing.T) {
	d := twoScales(t, 1000, 170)
	e := Explore(t.Context(), World{}, d, Settings{Data: "-"})
	wait(t, e)
	opening := e.Result().Frame
	if extent := e.Result().Picture().Extents[0]; opening.Zoom < 1 || extent.Max < d.Inputs[0].Max {
		t.Fatalf("it opens on %+v", opening)
	}
	e.Set(e.StepWidth(6))
	if wait(t, e); e.Result().Frame != opening {
		t.Errorf("a width key moved the frame to %+v", e.Result().Frame)
	}
}

func TestAMachinesMemoryLowersTheRankWhateverTheFlagsAllow(t *testing.T) {
	s := settings(t, "friedman(rows=700) --width 3 --memory 1TB")
	solution, err := Solve(t.Context(), World{MaxMemory: 8 << 20}, load(t, s), s, nil)
	if err != nil || solution.Spectrum.Exact() || solution.Spectrum.Bytes() > 8<<20 {
		t.Errorf("got %+v (%v)", solution, err)
	}
}

func TestVeryManyRowsAreThinnedForDrawingButKeepTheWorst(t *testing.T) {
	s := settings(t, "sine(rows=120000) --width 3 --gamma 0.001 --view residuals")
	all := fitData(t, load(t, s), s).Rows.LOOResidual
	e := Explore(t.Context(), World{}, load(t, s), s)
	wait(t, e)
	d := e.Result().Details()
	if worst := largest(all, 1)[0]; len(d.Fitted) > drawnRows+worstRows || d.Data.RowNumber(d.Worst[0]) != worst+1 || d.LOOResidual[d.Worst[0]] != all[worst] {
		t.Errorf("%d rows are drawn, and the worst of them is row %d", len(d.Fitted), d.Data.RowNumber(d.Worst[0]))
	}
	e.Set(e.StepGamma(true, true))
	if e.Set(s); e.Result().Details().Whole {
		t.Error("a sweep back to the same γ draws every row")
	}
}
