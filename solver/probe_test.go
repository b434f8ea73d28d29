package solver

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// gapped returns rows on [−2.7, −1] and [1, 2.7].
func gapped(rows int) Problem {
	p := cloud(rows, 1, 0.5)
	p.X.Apply(func(_, _ int, u float64) float64 { return u + math.Copysign(1, u) }, p.X)
	return p
}

func TestProbeMatchesDirectSolvesInGapsAndBeyond(t *testing.T) {
	at := floats.Span(make([]float64, 61), -6, 6)
	onEveryRoute(t, "gap", gapped(80), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		probe := must(s.Probe(t.Context(), mat.NewDense(len(at), 1, at)))
		for _, gamma := range []float64{1e-2, 1e-6, 1e-11} {
			f, want := must(s.Fit(gamma)), solveDirectly(p, 80*gamma)
			mean, sd := probe.Predict(f)
			for i := range at {
				near(t, "sd", sd[i], f.NoiseSD*math.Sqrt(want.variance(at[i:i+1])), 1e-7+tolerance(gamma))
				// A mode at rounding level on the rows is up to √ε beyond them.
				if off := math.Abs(mean[i] - want.predict(at[i:i+1])); !(off <= 1e-7/math.Sqrt(gamma)*sd[i]) {
					t.Errorf("gamma %g, x %g: the mean is off by %g, and sd is %g", gamma, at[i], off, sd[i])
				}
			}
		}
	})
}

func checkProbeAtRows(t *testing.T, p Problem, s *Spectrum) {
	t.Helper()
	probe := must(s.Probe(t.Context(), p.X))
	for _, gamma := range []float64{1e-2, 1e-10} {
		f := must(s.Fit(gamma))
		rows := must(f.Rows(t.Context()))
		mean, sd := probe.Predict(f)
		allNear(t, "mean", mean, rows.Fitted, tolerance(gamma))
		allNear(t, "sd", sd, rows.SD, tolerance(gamma))
	}
}

func TestProbeAgreesWithTheRows(t *testing.T) {
	for name, p := range smallProblems() {
		onEveryRoute(t, name, p, checkProbeAtRows)
	}
	onEveryRoute(t, "many", cloud(490, 1, 0.2), checkProbeAtRows)
	p := cloud(500, 8, 3)
	checkProbeAtRows(t, p, must(Decompose(t.Context(), p, Options{MaxRank: 200})))
}

func TestCappedBandWidensAwayFromTheData(t *testing.T) {
	s := must(Decompose(t.Context(), gapped(300), Options{MaxRank: 15}))
	_, sd := must(s.Probe(t.Context(), mat.NewDense(3, 1, []float64{2, 0, 9}))).Predict(must(s.Fit(1e-5)))
	if s.Exact() || !(sd[1] > 10*sd[0] && sd[2] > 10*sd[0]) {
		t.Errorf("exact %t; sd among the rows, in the gap and far away = %v", s.Exact(), sd)
	}
}

func TestPseudosolutionHasABandOnlyWhereThereAreRows(t *testing.T) {
	onEveryRoute(t, "repeats", repeats(0.02), func(t *testing.T, _ Problem, s *Spectrum) {
		t.Helper()
		f := must(s.Fit(0))
		mean, sd := must(s.Probe(t.Context(), mat.NewDense(2, 1, []float64{0, 5}))).Predict(f)
		near(t, "sd", sd[0], f.NoiseSD/2, 1e-12)
		if !finite(mean[1]) || !math.IsNaN(sd[1]) {
			t.Errorf("far away the mean is %g and sd %g", mean[1], sd[1])
		}
	})
}

func TestProbeMisuse(t *testing.T) {
	p := cloud(20, 2, 1)
	s, other := must(Decompose(t.Context(), p, Options{})), must(Decompose(t.Context(), p, Options{MaxRank: 3}))
	_, err := s.Probe(t.Context(), mat.NewDense(1, 3, nil))
	wantError(t, err, "3 inputs")
	_, err = s.Probe(t.Context(), mat.NewDense(1, 2, []float64{0, math.NaN()}))
	wantError(t, err, "finite")
	if mean, _ := must(s.Probe(t.Context(), p.X)).Predict(must(other.Fit(1))); !math.IsNaN(mean[0]) {
		t.Errorf("another spectrum's fit gave %g", mean[0])
	}
	for _, s := range []*Spectrum{s, other} {
		if mean, _ := must(s.Probe(t.Context(), nil)).Predict(must(s.Fit(1))); len(mean) != 0 {
			t.Errorf("no points gave %v", mean)
		}
	}
}
