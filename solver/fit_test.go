package solver

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func smallProblems() map[string]Problem {
	return map[string]Problem{
		"curve":      cloud(41, 1, 0.6),
		"surface":    cloud(43, 2, 1.5),
		"full rank":  cloud(42, 8, 3),
		"wide":       cloud(30, 1, 30),
		"narrow":     line(31, 0.02),
		"identity":   line(21, 1e-6),
		"repeats":    repeats(0.05),
		"two rows":   cloud(2, 1, 1),
		"three rows": cloud(3, 2, 1),
	}
}

// tolerance allows for the condition number, which is about 1/γ.
func tolerance(gamma float64) float64 { return 1e-12 + 1e-13/gamma }

func TestFitMatchesDirectSolves(t *testing.T) {
	for name, p := range smallProblems() {
		onEveryRoute(t, name, p, func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			if !s.Exact() {
				t.Error("the spectrum is not exact")
			}
			for _, gamma := range []float64{10, 1e-3, 1e-8} {
				checkFit(t, p, must(s.Fit(gamma)))
			}
		})
	}
}

func checkFit(t *testing.T, p Problem, f *Fit) {
	t.Helper()
	penalty, tol := float64(len(p.Y))*f.Gamma, tolerance(f.Gamma)
	want, wantRows := solveDirectly(p, penalty).results()
	rows := must(f.Rows(t.Context()))
	near(t, "DF", f.DF, want.DF, tol)
	near(t, "TrainMSE", f.TrainMSE, want.TrainMSE, tol)
	near(t, "GCV", f.GCV, want.GCV, tol)
	near(t, "Norm", f.Norm, want.Norm, 100*tol) // the direct cᵀKc cancels
	near(t, "Objective", f.Objective, want.Objective, tol)
	near(t, "NoiseSD", f.NoiseSD, want.NoiseSD, tol)
	allNear(t, "Fitted", rows.Fitted, wantRows.Fitted, tol)
	allNear(t, "Residual", rows.Residual, wantRows.Residual, tol)
	allNear(t, "Leverage", rows.Leverage, wantRows.Leverage, tol)
	allNear(t, "SD", rows.SD, wantRows.SD, tol)
}

func TestLeaveOneOutMatchesRefitting(t *testing.T) {
	for name, p := range smallProblems() {
		onEveryRoute(t, name, p, func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			for _, step := range must(s.Path(t.Context(), []float64{1e-2, 1e-8})) {
				checkLOO(t, p, s, step, tolerance(step.Gamma))
			}
		})
	}
}

func checkLOO(t *testing.T, p Problem, s *Spectrum, step Step, tol float64) {
	t.Helper()
	want := leaveEachOut(p, float64(len(p.Y))*step.Gamma)
	allNear(t, "LOOResidual", must(must(s.Fit(step.Gamma)).Rows(t.Context())).LOOResidual, want, tol)
	near(t, "LOOMSE", step.LOOMSE, meanSquare(want), tol)
}

// Near interpolation the residuals and 1 − h both vanish, and their ratio must not
// lose accuracy with them.
func TestLeaveOneOutHoldsUpToInterpolation(t *testing.T) {
	for _, width := range []float64{0.04, 1e-6} {
		onEveryRoute(t, fmt.Sprint(width), line(25, width), func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			for _, step := range must(s.Path(t.Context(), []float64{1e-13, 1e-20, 5e-324, 0})) {
				checkLOO(t, p, s, step, 1e-11)
			}
		})
	}
}

// Beside repeats, the rows that stand alone are interpolated although there are
// null modes. The error must level off as γ falls, without a false minimum.
func TestLeaveOneOutLevelsOffBesideRepeats(t *testing.T) {
	onEveryRoute(t, "repeats", repeats(0.005), func(t *testing.T, _ Problem, s *Spectrum) {
		t.Helper()
		steps := must(s.Path(t.Context(), []float64{1e-12, 1e-13, 1e-14, 0}))
		for _, step := range steps {
			near(t, "LOOMSE", step.LOOMSE, steps[0].LOOMSE, 1e-9)
		}
	})
}

func TestPseudosolutionInterpolates(t *testing.T) {
	onEveryRoute(t, "line", line(25, 0.04), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		f := must(s.Fit(0))
		allNear(t, "Fitted", must(f.Rows(t.Context())).Fitted, p.Y, 1e-13)
		want, _ := solveDirectly(p, 0).results()
		near(t, "Norm", f.Norm, want.Norm, 1e-12)
		if f.DF != 25 || f.TrainMSE != 0 || !math.IsNaN(f.GCV) || !math.IsNaN(f.NoiseSD) || !math.IsNaN(f.ErrorBound) {
			t.Errorf("summary = %+v, want 25 df, no error, and NaN for the rest", f.Summary)
		}
	})
}

func TestPseudosolutionAveragesRepeats(t *testing.T) {
	onEveryRoute(t, "repeats", repeats(0.02), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		want := append(make([]float64, 40), p.Y[40:]...)
		for i := range 40 {
			want[i] = (p.Y[i%10] + p.Y[i%10+10] + p.Y[i%10+20] + p.Y[i%10+30]) / 4
		}
		rows := must(must(s.Fit(0)).Rows(t.Context()))
		allNear(t, "Fitted", rows.Fitted, want, 1e-13)
		limit := leaveEachOut(p, 1e-8)
		allNear(t, "LOOResidual", rows.LOOResidual, limit, 1e-6)
		near(t, "LOOMSE", must(s.Path(t.Context(), []float64{0}))[0].LOOMSE, meanSquare(limit), 1e-6)
	})
}

// The training error of noise-free data is far under rounding relative to the
// response, so it shows any lack of orthogonality in the small modes.
func TestTrainingErrorIsThatOfTheResiduals(t *testing.T) {
	p := line(300, 0.2)
	for i := range p.Y {
		p.Y[i] = math.Sin(6 * p.X.At(i, 0))
	}
	onEveryRoute(t, "noise-free", p, func(t *testing.T, _ Problem, s *Spectrum) {
		t.Helper()
		f := must(s.Fit(1e-13))
		near(t, "TrainMSE", f.TrainMSE, meanSquare(must(f.Rows(t.Context())).Residual), 1e-4)
	})
}

func TestConstantResponse(t *testing.T) {
	for _, p := range []Problem{cloud(50, 1, 1), cloud(50, 8, 1)} {
		for i := range p.Y {
			p.Y[i] = 0.1
		}
		s := must(Decompose(t.Context(), p, Options{}))
		choice := chooseLOO(t, s)
		allNear(t, "Fitted", must(must(s.Fit(1e-12)).Rows(t.Context())).Fitted, p.Y, 0)
		if choice.LOOMSE != 0 || choice.Edge != HighEdge || choice.Rival != 0 {
			t.Errorf("choice = %+v, want no error at the high edge", choice)
		}
	}
}

func TestRankZeroFitsTheMean(t *testing.T) {
	p := cloud(50, 2, 1e300)
	s := must(Decompose(t.Context(), p, Options{}))
	if s.Rank() != 0 || !s.Exact() {
		t.Fatalf("rank %d, exact %t; want 0, true", s.Rank(), s.Exact())
	}
	mean, variance := stat.MeanVariance(p.Y, nil)
	near(t, "LOOMSE", chooseLOO(t, s).LOOMSE, variance*50/49, 1e-13)
	for _, gamma := range []float64{0, 1} {
		f := must(s.Fit(gamma))
		near(t, "Fitted", f.RowsAt([]int{7}).Fitted[0], mean, 1e-13)
		value, sd := must(s.Probe(t.Context(), p.X)).Predict(f)
		near(t, "prediction", value[0], mean, 1e-13)
		near(t, "sd", sd[0], math.Sqrt(variance/50), 1e-13)
	}
}

func TestResponseScaleOnlyScalesTheAnswer(t *testing.T) {
	p := cloud(60, 1, 0.6)
	s := must(Decompose(t.Context(), p, Options{}))
	choice := chooseLOO(t, s)
	want := must(must(s.Fit(choice.Gamma)).Rows(t.Context()))
	for _, scale := range []float64{1e-300, 1e-160, 1e160, 5e307} {
		q := p
		q.Y = floats.ScaleTo(make([]float64, 60), scale, p.Y)
		scaled := must(Decompose(t.Context(), q, Options{}))
		near(t, "the chosen gamma", chooseLOO(t, scaled).Gamma, choice.Gamma, 1e-6)
		got := must(must(scaled.Fit(choice.Gamma)).Rows(t.Context()))
		allNear(t, "Fitted", got.Fitted, floats.ScaleTo(make([]float64, 60), scale, want.Fitted), 1e-12)
		allNear(t, "SD", got.SD, floats.ScaleTo(make([]float64, 60), scale, want.SD), 1e-12)
	}
}

func TestLargeOffsetsCostNoAccuracy(t *testing.T) {
	p, shifted := cloud(40, 1, 20000), cloud(40, 1, 20000)
	for i := range p.Y {
		p.X.Set(i, 0, 3600*float64(i))
		shifted.X.Set(i, 0, 1.7e9+3600*float64(i))
		shifted.Y[i] += 1e12
		p.Y[i] = shifted.Y[i] - 1e12
	}
	for _, r := range routes {
		got, want := must(r.decompose(t, shifted).Fit(1e-4)), must(r.decompose(t, p).Fit(1e-4))
		allNear(t, "Residual", must(got.Rows(t.Context())).Residual, must(want.Rows(t.Context())).Residual, 1e-12)
	}
}

func TestRowsAtAgreesWithRows(t *testing.T) {
	f := must(must(Decompose(t.Context(), cloud(700, 1, 0.3), Options{})).Fit(1e-5))
	all, sample := must(f.Rows(t.Context())), []int{699, 0, 240, 239, 0, 123}
	got := f.RowsAt(append(sample, -1, 700))
	for at, i := range sample {
		if got.Fitted[at] != all.Fitted[i] || got.SD[at] != all.SD[i] || got.Residual[at] != all.Residual[i] ||
			got.LOOResidual[at] != all.LOOResidual[i] || got.Leverage[at] != all.Leverage[i] {
			t.Errorf("row %d differs", i)
		}
	}
	if !math.IsNaN(got.Fitted[6]) || !math.IsNaN(got.Leverage[7]) {
		t.Error("an index that is not a row gave a number")
	}
}

func TestSpectrumAccountsForTheFit(t *testing.T) {
	s := must(Decompose(t.Context(), cloud(80, 1, 0.6), Options{}))
	f := must(s.Fit(1e-3))
	values, coefficients := s.Eigenvalues(), s.Coefficients()
	var variance float64
	for j, factor := range f.Factors() {
		near(t, "factor", factor, values[j]/(values[j]+1e-3), 1e-15)
		variance += factor * factor * coefficients[j] * coefficients[j]
	}
	near(t, "the variance of the fit", variance, stat.PopVariance(must(f.Rows(t.Context())).Fitted, nil), 1e-13)
}
