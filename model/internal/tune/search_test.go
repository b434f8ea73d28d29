package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

func selected(t *testing.T, table *datasets.Table) *data.Data {
	t.Helper()
	d, err := data.Select(table, data.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func builtin(t *testing.T, name string) *data.Data {
	t.Helper()
	table, _, err := datasets.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	return selected(t, table)
}

// twoScales is a slow wave with a fast ripple on it.
func twoScales(t *testing.T) *data.Data {
	t.Helper()
	d, random := builtin(t, "sine(rows=200)"), rand.New(rand.NewPCG(3, 4))
	x, y := d.Table.Columns[0].Values, d.Table.Columns[1].Values
	for i := range x {
		x[i] = random.Float64()
		y[i] = math.Sin(2*math.Pi*x[i]) + 0.3*math.Sin(2*math.Pi*18*x[i]) + 0.1*random.NormFloat64()
	}
	return selected(t, d.Table)
}

func searchOn(d *data.Data) Search {
	return Search{Machine: fit.Machine{Cache: jobs.NewCache(1 << 30)}, Problem: fit.Problem{Data: d}}
}

func score(ctx context.Context, s Search, at Rung) float64 {
	score, _ := s.Score(ctx, at, nil)
	return score
}

func TestTheSearchFindsTheBestRungWithinItsBudget(t *testing.T) {
	for name, d := range map[string]*data.Data{
		"two scales": twoScales(t), "step": builtin(t, "step"), "surface": builtin(t, "surface(rows=150)"), "friedman": builtin(t, "friedman(rows=150)"),
	} {
		search, reached := searchOn(d), 0.0
		leads, err := search.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		width, err := Descent{searchOn(d), leads}.Run(t.Context(), func(p jobs.Progress) { reached = p.Done })
		if taken := math.Round(math.Log(1-reached) / math.Log(leftAfterAStep)); err != nil || taken < 3 || taken > descentBudget {
			t.Errorf("%s: took %v decompositions (%v)", name, taken, err)
		}
		found := score(t.Context(), search, Nearest(width))
		for at := Rung(-26); at <= 22; at++ {
			if other := score(t.Context(), search, at); other < found/1.01 {
				t.Errorf("%s: width %v scores %v, but %v was chosen with %v", name, at.Width(), other, width, found)
			}
		}
	}
}

func TestATypedWidthStepsOntoTheLadder(t *testing.T) {
	d := builtin(t, "demo")
	for _, c := range []struct {
		from  float64
		steps int
		want  float64
	}{{1, 1, 1.2}, {1, -1, 0.83}, {1.15, 1, 1.2}, {1.15, -1, 1}, {1.05, -1, 1}, {1000, 1, 1000}} {
		if got := WidthAfter(d, c.from, c.steps); got != c.want {
			t.Errorf("%+d from %v is %v, want %v", c.steps, c.from, got, c.want)
		}
	}
}

func TestAStandInLeavesRoomForTheLowerGammaOfTheWhole(t *testing.T) {
	search := searchOn(builtin(t, "sine(rows=300)"))
	const wide = Rung(6) // at which only the very lowest γ lets the sine through
	alone := score(t.Context(), search, wide)
	search.thinning = 1000
	if standingIn := score(t.Context(), search, wide); !(standingIn > 1.1*alone) {
		t.Errorf("the score is %v alone and %v standing in", alone, standingIn)
	}
	if got := searchOn(builtin(t, "sine(rows=100000)")).standIn(t.Context()).thinning; got != 5 {
		t.Errorf("a fifth of the rows has thinning %v", got)
	}
}

func TestDetailBeyondARehearsalsCapIsStillFound(t *testing.T) {
	d, random := builtin(t, "sine(rows=1010)"), rand.New(rand.NewPCG(3, 4))
	x, y := d.Table.Columns[0].Values, d.Table.Columns[1].Values
	for i := range x {
		x[i] = random.Float64()
		y[i] = math.Sin(2*math.Pi*x[i]) + 0.3*math.Sin(2*math.Pi*200*x[i]) + 0.03*random.NormFloat64()
	}
	search := searchOn(selected(t, d.Table))
	leads, err := search.Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	const ripple = 0.3 * 0.3 / 2 // its variance
	if width, err := (Descent{search, leads}).Run(t.Context(), nil); err != nil || score(t.Context(), search, Nearest(width)) > ripple/4 {
		t.Errorf("width %v leaves the ripple unfitted (%v)", width, err)
	}
}

func TestARehearsalSparesDecompositionsAndPicksAsWell(t *testing.T) {
	for name, most := range map[string]int{"surface(rows=1010)": 1, "friedman(rows=1010,noise=3)": 1, "friedman(rows=1010,noise=0.1)": 1} {
		search := searchOn(builtin(t, name))
		leads, err := search.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		width, err := Descent{search, leads}.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		decomposed := 0
		for at := Nearest(width) - 4; at <= Nearest(width)+4; at++ {
			glance := fit.Request{Machine: search.Machine, Problem: search.At(at.Width()), Method: fit.Usual(solver.Filter{}), Effort: fit.Glance}
			if path, err := glance.Run(t.Context(), nil); err == nil && !path.Preview {
				decomposed++
			}
		}
		exact := search.walk(t.Context(), func(float64) {})
		if got, want := exact.score(Nearest(width)), exact.score(exact.descend(leads)); decomposed < 1 || decomposed > most || got > 1.005*want {
			t.Errorf("%s: %d exact decompositions found a score of %v, and without a rehearsal it is %v", name, decomposed, got, want)
		}
	}
}

func TestAnEstimatorScoresAsADecompositionDoesFromAPoorGuess(t *testing.T) {
	const at = Rung(10)
	search := searchOn(builtin(t, "friedman(rows=300,noise=0.3)"))
	free, _ := search.try(t.Context(), at, nil)
	for name, c := range map[string]struct {
		guess, gamma float64
		selector     solver.Selector
		tolerance    float64
	}{
		"near":          {guess: 8 * free.gamma, tolerance: 0.005},
		"far above":     {guess: 500 * free.gamma, tolerance: 0.02},
		"out of range":  {guess: 1e-30},
		"a given gamma": {guess: 1, gamma: 1e-3, tolerance: 1e-9},
		"the evidence":  {guess: free.gamma, selector: solver.Evidence},
	} {
		search.Gamma, search.Selector = c.gamma, c.selector
		e := newEstimator(search)
		e.capped[at] = trial{at: at, gamma: c.guess}
		got, err := e.try(t.Context(), at, nil)
		if want := score(t.Context(), search, at); err != nil || math.Abs(got.score/want-1) > c.tolerance || got.estimated != (c.tolerance > 0) {
			t.Errorf("%s: got %+v (%v), want a score of %v", name, got, err, want)
		}
	}
}

func TestAPickInDoubtIsTriedAgain(t *testing.T) {
	e := estimator{tried: map[Rung]trial{8: {at: 8, score: 120}, 10: {at: 10, score: 97, doubt: 5}, 12: {at: 12, score: 100}}}
	d := &walk{scores: map[Rung]float64{8: 120, 10: 97, 12: 100}, widest: 30, costly: true, evaluate: func(at Rung) (trial, error) {
		e.tried[at] = trial{at: at, score: 102}
		return e.tried[at], nil
	}}
	if got := e.settle(d, 10); got != 12 {
		t.Errorf("got rung %d, want 12", got)
	}
}

func TestSettlingEndsOnceCancelled(t *testing.T) {
	e := estimator{tried: map[Rung]trial{8: {at: 8, score: 100}, 10: {at: 10, score: 99, doubt: 5}}}
	d := &walk{scores: map[Rung]float64{10: 99}, widest: 30, evaluate: func(Rung) (trial, error) { return trial{}, context.Canceled }}
	if e.settle(d, 10); !errors.Is(d.err, context.Canceled) {
		t.Errorf("error = %v", d.err)
	}
}

// With little noise the error has a second, deeper minimum near interpolation, of which a capped rank shows nothing.
func TestEstimatesAreNotHeldByALesserMinimumOverGamma(t *testing.T) {
	d, random := builtin(t, "friedman(rows=1500)"), rand.New(rand.NewPCG(4, 4))
	columns := d.Table.Columns
	for i := range d.Rows() {
		for _, c := range columns[:10] {
			c.Values[i] = 2*random.Float64() - 1
		}
		x := func(k int) float64 { return columns[k].Values[i] }
		columns[10].Values[i] = math.Sin(3*x(0)*x(1)) + x(2)*x(2) + x(3) + 0.02*random.NormFloat64()
	}
	search := searchOn(selected(t, d.Table))
	width, err := Descent{search, []Rung{10}}.Run(t.Context(), nil)
	if found, wide := score(t.Context(), search, Nearest(width)), score(t.Context(), search, 18); err != nil || found > 1.05*wide {
		t.Errorf("width %v scores %v, and a wide one %v (%v)", width, found, wide, err)
	}
}

func TestAnExactScoreDecidesHowFarARehearsalIsTrusted(t *testing.T) {
	scripted := func(scores map[Rung]float64) *walk {
		return &walk{scores: map[Rung]float64{}, widest: 30, costly: true, evaluate: func(at Rung) (trial, error) {
			return trial{at: at, score: cmp.Or(scores[at], 200)}, nil
		}}
	}
	for name, c := range map[string]struct {
		exact map[Rung]float64
		want  Rung
	}{
		"no harm":                       {map[Rung]float64{10: 100, 8: 90, 20: 50}, 10},
		"slight harm hides a narrower":  {map[Rung]float64{10: 99.6, 8: 99, 20: 50}, 8},
		"plain harm hides a wider lead": {map[Rung]float64{10: 95, 8: 90, 20: 50}, 20},
	} {
		if got := scripted(c.exact).confirm(10, scripted(map[Rung]float64{10: 100, 8: 100.2}), 20); got != c.want {
			t.Errorf("%s: got rung %d, want %d", name, got, c.want)
		}
	}
}
