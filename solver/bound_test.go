package solver

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func waves(rows, inputs int) (*mat.Dense, []float64) {
	random, x, y := rand.New(rand.NewPCG(5, 6)), mat.NewDense(rows, inputs, nil), make([]float64, rows)
	for i := range y {
		for k := range inputs {
			x.Set(i, k, random.NormFloat64())
			y[i] += math.Sin(x.At(i, k)) + 0.1*random.NormFloat64()
		}
	}
	return x, y
}

func fitted(t *testing.T, p Problem, o Options, gamma float64) (*Fit, Rows) {
	t.Helper()
	s, err := Decompose(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	f, _ := s.Fit(gamma)
	rows, err := f.Rows(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return f, rows
}

func TestGapIsATightBound(t *testing.T) {
	x, y := waves(600, 4)
	for _, noIntercept := range []bool{false, true} {
		p := Problem{X: x, Y: y, Kernel: Gaussian(3), NoIntercept: noIntercept}
		_, whole := fitted(t, p, Options{}, 1e-4)
		f, capped := fitted(t, p, Options{MaxRank: 100}, 1e-4)
		s := f.spectrum
		size := s.units.scale * math.Sqrt(s.nullSquares+floats.Dot(s.z, s.z))
		off := floats.Distance(whole.Fitted, capped.Fitted, 2) / size
		gap, err := f.Gap(t.Context(), x)
		if err != nil || f.Exact() || !(off <= gap.Bound && gap.Bound < 5*off && gap.Bound < f.ErrorBound/5) || !math.IsNaN(gap.Estimate) {
			t.Errorf("the fit is off by %g, and the gap is %+v beside %g: %v", off, gap, f.ErrorBound, err)
		}
		floats.Scale(1/(600*1e-4), capped.Residual)
		if estimate, err := s.witnesses.estimate(t.Context(), s, x, capped); err != nil || math.Abs(estimate/size/gap.Bound-1) > 0.2 {
			t.Errorf("the bound %g is estimated as %g: %v", gap.Bound, estimate/size, err)
		}
	}
}

func TestModesLostInRoundingAreNotExact(t *testing.T) {
	x, y := waves(100, 2)
	for i := range y {
		x.Set(i, 0, 1.7e9+1e8*x.At(i, 0))
	}
	p := Problem{X: x, Y: y, Kernel: Linear()}
	if f, _ := fitted(t, p, Options{}, 1e-3); f.Exact() {
		t.Errorf("rank %d is called exact, with the bound %g", f.spectrum.Rank(), f.ErrorBound)
	}
	if f, _ := fitted(t, p, Options{}, 1e9); !f.Exact() {
		t.Errorf("a γ far above rounding has the bound %g", f.ErrorBound)
	}
}
