package solver

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPrecomputedIsTheKernelThatMadeIt(t *testing.T) {
	direct, elsewhere := repeats(0.3), cloud(7, 1, 1).X
	elsewhere.Scale(0.2, elsewhere)
	given := withKernel(Problem{X: must(Gram(direct.Kernel, direct.X, direct.X)), Y: direct.Y}, "precomputed", 0)
	points := must(Gram(direct.Kernel, elsewhere, direct.X))
	onEveryRoute(t, "", given, func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		direct.NoIntercept = p.NoIntercept
		reference := must(Decompose(t.Context(), direct, Options{}))
		f, want := must(s.Fit(1e-3)), must(reference.Fit(1e-3))
		allNear(t, "LOO residuals", must(f.Rows(t.Context())).LOOResidual, must(want.Rows(t.Context())).LOOResidual, 1e-10)

		wantMean, _ := must(reference.Probe(t.Context(), elsewhere)).Predict(want)
		mean, _ := must(s.Probe(t.Context(), points)).Predict(f)
		allNear(t, "probe", mean, wantMean, 1e-7)
		allNear(t, "expansion", must(must(f.Expansion(t.Context())).Predict(t.Context(), points)), wantMean, 1e-7)
	})

	f := must(must(Decompose(t.Context(), given, Options{})).Fit(1e-3))
	saved := must(f.Predictor(t.Context()))
	saved.Kernel = given.Kernel
	mean, sd, err := saved.Predict(t.Context(), given.X)
	if err != nil || !math.IsNaN(sd[0]) {
		t.Fatalf("sd %v, error %v", sd, err)
	}
	allNear(t, "saved", mean, must(f.Rows(t.Context())).Fitted, 1e-12)

	_, err = must(must(Decompose(t.Context(), given, Options{MaxRank: 4})).Fit(1e-3)).Predictor(t.Context())
	refused(t, err, "whole matrix")
}

func TestPrecomputedMayBeRounded(t *testing.T) {
	for _, direct := range []Problem{cloud(300, 1, 0.8), cloud(300, 2, 2)} {
		k := must(Gram(direct.Kernel, direct.X, direct.X))
		k.Apply(func(_, _ int, v float64) float64 { return math.Round(v*1e9) / 1e9 }, k)
		given := withKernel(Problem{X: k, Y: direct.Y}, "precomputed", 0)
		fitted := func(p Problem, o Options) []float64 {
			return must(must(must(Decompose(t.Context(), p, o)).Fit(1e-3)).Rows(t.Context())).Fitted
		}
		allNear(t, "whole", fitted(given, Options{}), fitted(direct, Options{}), 1e-6)
		allNear(t, "capped", fitted(given, Options{MaxRank: 200}), fitted(direct, Options{}), 1e-3)
	}
}

func TestPrecomputedRefusals(t *testing.T) {
	for _, c := range []struct {
		want string
		k    []float64 // three rows
	}{
		{"must be square", []float64{1, 0, 0, 1, 0, 0}},
		{"not symmetric: row 3, column 1 is 0.5", []float64{1, 0, 0, 0, 1, 0, 0.5, 0, 1}},
		{"not positive semidefinite", []float64{1, 0, 0, 0, 0, 1, 0, 1, 0}},       // no pivot shows it
		{"not positive semidefinite", []float64{1, -1, -1, -1, 1, -1, -1, -1, 1}}, // centring hides it
		{"not positive semidefinite", []float64{0, 1, 2, 1, 0, 1, 2, 1, 0}},       // distances
		{"not positive semidefinite", []float64{1, 0, 0, 0, 1, 0, 0, 0, -1e-5}},
	} {
		p := withKernel(Problem{X: mat.NewDense(3, len(c.k)/3, c.k), Y: []float64{1, 2, 4}}, "precomputed", 0)
		for _, o := range []Options{{}, {MaxRank: 1}} {
			_, err := Decompose(t.Context(), p, o)
			refused(t, err, c.want)
		}
	}
}
