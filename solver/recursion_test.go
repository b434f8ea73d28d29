package solver

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// awkwardSeries is unsorted, with ties, near ties and a huge gap.
func awkwardSeries(rows int) (*mat.Dense, []float64) {
	random, x, y := rand.New(rand.NewPCG(9, 10)), make([]float64, rows), make([]float64, rows)
	for i := range x {
		switch x[i] = 3 * random.Float64(); {
		case i%7 == 6:
			x[i] = x[i-3]
		case i%11 == 10:
			x[i] = x[i-1] + 1e-3 // any closer, and the dense route loses a mode that shows away from the rows
		case i%5 == 0:
			x[i] += 400
		}
		y[i] = 50 + math.Sin(4*x[i]) + 0.3*random.NormFloat64()
	}
	return mat.NewDense(rows, 1, x), y
}

func bindSeries(t *testing.T, text string) Kernel {
	t.Helper()
	f, err := ParseFormula(text)
	if err != nil {
		t.Fatal(err)
	}
	k, err := f.Bind([]Input{{Name: "x", Unit: 1, Max: 403}}, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestRecursionMatchesTheDenseRoute(t *testing.T) {
	x, y := awkwardSeries(150)
	points := mat.NewDense(6, 1, []float64{2, -1, x.At(3, 0), 200, 0.123, 404})
	for _, c := range []struct{ kernel, part string }{
		{"laplace", ""}, {"matern(1.5)", "matern(1.5)"}, {"3*matern(2.5)", "3*matern(2.5)"},
		{"matern(1.5, 2) + 0.1*laplace + 0.5*matern(2.5)", "matern(1.5, 2) + 0.5*matern(2.5)"},
		{"1e-5*linear + matern(1.5) + 0.3*periodic(1.5, 1) + 0.01*laplace(0.1)", "1e-5*linear + matern(1.5)"},
		{"matern(1.5) + 0.3*features(x > 1.5, floor(x) == 2)", ""},
	} {
		for _, noIntercept := range []bool{false, true} {
			p := Problem{X: x, Y: y, Kernel: bindSeries(t, c.kernel), NoIntercept: noIntercept}
			s, err := Decompose(t.Context(), p, Options{})
			r, otherErr := NewRecursion(t.Context(), p, Options{})
			if err := errors.Join(err, otherErr); err != nil {
				t.Fatal(err)
			}
			q := Query{AllRows: true, Readings: []Reading{{Points: points}}, TestX: points, TestY: y[:6]}
			if c.part != "" {
				q.Readings = append(q.Readings, Reading{points, bindSeries(t, c.part), 0}, Reading{points, bindSeries(t, c.part), 1e-5})
			}
			grid := r.Gammas()
			gammas := []float64{grid[0], 1e-7, 1e-4, 1e-2, grid[len(grid)-1]}
			answers, err := r.Solve(t.Context(), gammas, q)
			if err != nil {
				t.Fatal(err)
			}
			for _, a := range answers {
				compareWithDense(t, c.kernel, s, a, q)
			}
		}
	}
}

func compareWithDense(t *testing.T, name string, s *Spectrum, a Answer, q Query) {
	t.Helper()
	tolerance := 1e-9 + 2e-14/a.Gamma // both routes lose digits as γ falls
	near := func(what string, got, want []float64, tolerance float64) {
		t.Helper()
		if gap := floats.Distance(got, want, math.Inf(1)); !(gap <= tolerance*floats.Norm(want, math.Inf(1))) {
			t.Errorf("%s at γ = %g, intercept %v: %s is off by %g", name, a.Gamma, s.intercept, what, gap)
		}
	}
	f, _ := s.Fit(a.Gamma)
	steps, _ := s.Path(t.Context(), []float64{a.Gamma})
	rows, _ := f.Rows(t.Context())
	tested, _ := s.Test(t.Context(), q.TestX, q.TestY, []float64{a.Gamma})
	for what, pair := range map[string][2]float64{
		"df": {a.DF, f.DF}, "the training error": {a.TrainMSE, f.TrainMSE}, "GCV": {a.GCV, f.GCV}, "the norm": {a.Norm, f.Norm}, "the noise": {a.NoiseSD, f.NoiseSD},
		"the objective": {a.Objective, f.Objective}, "LOO": {a.LOOMSE, steps[0].LOOMSE}, "the evidence": {a.Evidence, s.Score(Evidence, steps[0])}, "the test": {a.TestMSE, tested[0]},
	} {
		near(what, pair[:1], pair[1:], tolerance)
	}
	near("fitted", a.Rows.Fitted, rows.Fitted, tolerance)
	near("the leverage", a.Rows.Leverage, rows.Leverage, tolerance)
	near("the LOO residual", a.Rows.LOOResidual, rows.LOOResidual, tolerance)
	near("sd", a.Rows.SD, rows.SD, tolerance)
	for i, reading := range q.Readings {
		probe, err := s.Read(t.Context(), reading)
		if err != nil {
			t.Fatal(err)
		}
		mean, sd := probe.Predict(f)
		if reading.Step == 0 {
			near("a reading", a.Mean[i], mean, tolerance)
			near("a reading's sd", a.SD[i], sd, 1e-6+tolerance)
		} else if a.Gamma > 1e-5 { // the dense route takes differences, which are no better than this
			near("a slope", a.Mean[i], mean, 1e-4)
			near("a slope's sd", a.SD[i], sd, 0.05)
		}
	}
}

func TestRecursionPredictsFromPlainData(t *testing.T) {
	x, y := awkwardSeries(90)
	points := mat.NewDense(3, 1, []float64{1, 401, -0.2})
	r, err := NewRecursion(t.Context(), Problem{X: x, Y: y, Kernel: bindSeries(t, "matern(1.5) + periodic(1.5, 1)")}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := r.Predictor(t.Context(), 1e-3)
	if err != nil {
		t.Fatal(err)
	}
	mean, sd, err := p.Predict(t.Context(), points)
	p.Posterior.Response = nil
	wantMean, wantSD, otherErr := p.Predict(t.Context(), points)
	if err := errors.Join(err, otherErr); err != nil || !floats.EqualApprox(mean, wantMean, 1e-9) || !floats.EqualApprox(sd, wantSD, 1e-9) {
		t.Errorf("the recursion predicts %v ± %v, and the sum of units %v ± %v: %v", mean, sd, wantMean, wantSD, err)
	}
}

func TestRecursionIsWantedOnlyWhereTheRankIsCapped(t *testing.T) {
	line, steps := floats.Span(make([]float64, 6000), 0, 1), make([]float64, 6000)
	for i := range steps {
		steps[i] = float64(i % 100)
	}
	for _, c := range []struct {
		x      []float64
		kernel Kernel
		want   bool
	}{
		{line, Laplace(1), true}, {line, Matern(2.5, 0.01), true}, {line, Sum(Linear(), Matern(1.5, 1)), true},
		{line[:5000], Laplace(1), false}, {steps, Laplace(1), false}, {line, Matern(2.5, 50), false}, {line, Gaussian(0.001), false}, {line, Matern(2, 0.01), false},
	} {
		if got := WantsRecursion(Problem{X: mat.NewDense(len(c.x), 1, c.x), Y: c.x, Kernel: c.kernel}, Options{}); got != c.want {
			t.Errorf("%v on %d rows: %v", c.kernel, len(c.x), got)
		}
	}
	_, err := NewRecursion(t.Context(), Problem{X: mat.NewDense(400, 1, line[:400]), Y: line[:400], Kernel: Sum(Laplace(1), Gaussian(1e-5))}, Options{})
	if !errors.Is(err, ErrNoRecursion) {
		t.Errorf("a term of high rank gives %v", err)
	}
}

func TestARecursionChecksItsFeatures(t *testing.T) {
	x, y := awkwardSeries(50)
	x.Set(0, 0, -1)
	_, err := NewRecursion(t.Context(), Problem{X: x, Y: y, Kernel: bindSeries(t, "laplace + features(log(x))")}, Options{})
	if err == nil || !strings.Contains(err.Error(), "not finite at x = -1") {
		t.Errorf("a feature with no value gives %v", err)
	}
}
