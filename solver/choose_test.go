package solver

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func chooseLOO(t *testing.T, s *Spectrum) Choice {
	t.Helper()
	return must(must(s.Scan(t.Context())).Choose(t.Context(), LOO))
}

func TestScanWalksTheStandardGrid(t *testing.T) {
	s := must(Decompose(t.Context(), cloud(50, 1, 0.6), Options{}))
	steps, top := must(s.Scan(t.Context())).Steps(), s.Eigenvalues()[0]
	lo, hi := s.GammaRange()
	last := len(steps) - 1
	if steps[0].Gamma != lo || lo > 1e-12*top || steps[1].Gamma <= 1e-12*top || steps[last].Gamma != hi || hi < 100*top || steps[last-1].Gamma > 100*top {
		t.Errorf("range [%g, %g] and grid [%g, %g] for a top eigenvalue of %g", lo, hi, steps[0].Gamma, steps[last].Gamma, top)
	}
	for i, step := range steps[1:] {
		near(t, "the ratio of neighbours", step.Gamma/steps[i].Gamma, math.Pow(10, 0.1), 0.02)
		near(t, "a short spelling", must(strconv.ParseFloat(strconv.FormatFloat(step.Gamma, 'e', 2, 64), 64)), step.Gamma, 0)
	}
}

func TestLongPathAgreesWithSingleFits(t *testing.T) {
	s := must(Decompose(t.Context(), cloud(310, 1, 0.6), Options{}))
	gammas := append(floats.LogSpan(make([]float64, 2*pathBatch+2), 10, 1e-9), 0)
	for g, step := range must(s.Path(t.Context(), gammas)) {
		f := must(s.Fit(gammas[g]))
		near(t, "GCV", step.GCV, f.GCV, 0)
		near(t, "LOOMSE", step.LOOMSE, meanSquare(must(f.Rows(t.Context())).LOOResidual), 1e-12)
	}
}

func TestChooseFindsTheLeastError(t *testing.T) {
	for _, p := range []Problem{cloud(60, 1, 0.6), cloud(120, 2, 1.2), cloud(150, 4, 2)} {
		s := must(Decompose(t.Context(), p, Options{}))
		choice := chooseLOO(t, s)
		lo, hi := s.GammaRange()
		least := math.Inf(1)
		for _, step := range must(s.Path(t.Context(), floats.LogSpan(make([]float64, 3000), lo, hi))) {
			least = min(least, step.LOOMSE)
		}
		near(t, "LOOMSE", choice.LOOMSE, least, 1e-5)
		near(t, "DF", choice.DF, must(s.Fit(choice.Gamma)).DF, 0)
		if choice.Edge != NoEdge {
			t.Errorf("edge = %d", choice.Edge)
		}
	}
}

func TestChooseReportsEdges(t *testing.T) {
	smooth, jagged := line(40, 0.5), line(40, 0.5)
	for i := range smooth.Y {
		smooth.Y[i], jagged.Y[i] = math.Sin(6*smooth.X.At(i, 0)), float64(i%2)
	}
	for _, c := range []struct {
		name string
		p    Problem
		want Edge
	}{{"no noise", smooth, LowEdge}, {"no signal", jagged, HighEdge}, {"K is the identity", line(40, 1e-9), HighEdge}} {
		if got := chooseLOO(t, must(Decompose(t.Context(), c.p, Options{}))); got.Edge != c.want {
			t.Errorf("%s: edge %d at gamma %g, want %d", c.name, got.Edge, got.Gamma, c.want)
		}
	}
}

func TestMinimumAndRival(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		errors      []float64
		best, rival int
	}{
		{[]float64{3, 1, 1.01, 1.02, 3}, 1, -1},
		{[]float64{3, 1.04, 1.03, 2, 1, 3}, 4, 2},
		{[]float64{3, 1, 2, 1.2, 3}, 1, -1},
		{[]float64{1.02, 2, 1, 2, 1.01}, 2, 4},
		{[]float64{3, 1, 1.002, 1.001, 3}, 1, -1},
		{[]float64{nan, math.Inf(-1), 2, 1, 2}, 3, -1},
		{[]float64{1, 1, 1}, 2, -1},
	} {
		steps := make([]Step, len(c.errors))
		for i, e := range c.errors {
			steps[i].LOOMSE = e
		}
		scores := (&Scan{spectrum: new(Spectrum)}).scores(rules()[LOO], steps)
		best := lastMinimum(scores)
		if got := []int{best, rivalOf(scores, best)}; !slices.Equal(got, []int{c.best, c.rival}) {
			t.Errorf("%v: best and rival = %v, want %d and %d", c.errors, got, c.best, c.rival)
		}
	}
}

func TestUnknownSelectorIsRefused(t *testing.T) {
	scan := must(must(Decompose(t.Context(), cloud(10, 1, 1), Options{})).Scan(t.Context()))
	_, err := scan.Choose(t.Context(), Selector(99))
	wantError(t, err, "selector")
}
