package solver

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// checkPredictor compares a predictor with the fit at the rows, and with a probe in
// gaps and beyond the data.
func checkPredictor(t *testing.T, p Problem, s *Spectrum, gamma float64) {
	t.Helper()
	f := must(s.Fit(gamma))
	predictor, rows := must(f.Predictor(t.Context())), must(f.Rows(t.Context()))
	tolerance := 1e-12 + 3e-14*float64(s.rounding)/gamma
	mean, sd, err := predictor.Predict(t.Context(), p.X)
	if err != nil {
		t.Fatal(err)
	}
	allNear(t, fmt.Sprint("fitted at γ = ", gamma), mean, rows.Fitted, tolerance)
	allNear(t, fmt.Sprint("sd at γ = ", gamma), sd, rows.SD, tolerance)

	var wide mat.Dense
	wide.Scale(1.6, p.X)
	wantMean, wantSD := must(s.Probe(t.Context(), &wide)).Predict(f)
	if mean, sd, err = predictor.Predict(t.Context(), &wide); err != nil {
		t.Fatal(err)
	}
	allNear(t, fmt.Sprint("new means at γ = ", gamma), mean, wantMean, tolerance)
	for i := range sd {
		if !(math.Abs(sd[i]-wantSD[i]) <= 10*tolerance*wantSD[i]) {
			t.Fatalf("sd[%d] at γ = %g is %.12g, and the probe's %.12g", i, gamma, sd[i], wantSD[i])
		}
	}
}

func TestPredictorAgreesWithTheProbe(t *testing.T) {
	problems := map[string]Problem{
		"curve": cloud(70, 1, 0.5), "wide": cloud(70, 1, 5), "surface": cloud(300, 2, 2), "cloud": cloud(260, 4, 1.5),
		"repeats": repeats(0.2), "poly": withKernel(cloud(90, 2, 1), "poly(3)", 1), "laplace": withKernel(cloud(60, 2, 1), "laplace", 1),
		"sum": withKernel(cloud(90, 2, 1), "gaussian[x1] + 3*linear + features(sin(x2))", 0.7),
	}
	for name, p := range problems {
		onEveryRoute(t, name, p, func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			for _, gamma := range []float64{10, 1e-3, 1e-9} {
				checkPredictor(t, p, s, gamma)
			}
		})
	}
}

func TestPredictorOfACappedRank(t *testing.T) {
	for rank, p := range map[int]Problem{12: cloud(500, 1, 0.3), 40: cloud(500, 1, 0.3), 60: cloud(500, 3, 1), 200: cloud(500, 2, 1)} {
		for _, p.NoIntercept = range []bool{false, true} {
			t.Run(fmt.Sprint(rank, p.NoIntercept), func(t *testing.T) {
				s := must(Decompose(t.Context(), p, Options{MaxRank: rank}))
				if s.Exact() {
					t.Fatal("the cap did not bind")
				}
				for _, gamma := range []float64{1e-2, 1e-6, 1e-9} {
					checkPredictor(t, p, s, gamma)
				}
			})
		}
	}
}

func TestPredictorWithoutADeviation(t *testing.T) {
	for name, p := range map[string]Problem{"laplace": withKernel(cloud(60, 2, 1), "laplace", 1), "poly": withKernel(cloud(60, 1, 1), "poly(3)", 1)} {
		onEveryRoute(t, name, p, func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			f := must(s.Fit(0))
			mean, sd, err := must(f.Predictor(t.Context())).Predict(t.Context(), p.X)
			if err != nil || !math.IsNaN(sd[0]) {
				t.Fatalf("at γ = 0: sd %v, error %v", sd, err)
			}
			allNear(t, "fitted", mean, must(f.Rows(t.Context())).Fitted, 1e-11)
		})
	}
}

func TestPredictorOfAnotherFilter(t *testing.T) {
	onEveryRoute(t, "", cloud(70, 1, 0.5), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		f := must(s.Filtered(WeightPenalty()).Fit(1e-3))
		mean, sd, err := must(f.Predictor(t.Context())).Predict(t.Context(), p.X)
		if err != nil || !math.IsNaN(sd[0]) {
			t.Fatalf("sd %v, error %v", sd, err)
		}
		allNear(t, "fitted", mean, must(f.Rows(t.Context())).Fitted, 1e-12)
	})
}

func TestPredictorRefusesDamage(t *testing.T) {
	p := cloud(80, 1, 1)
	f := must(routes[0].decompose(t, p).Fit(1e-3))
	for want, damage := range map[string]func(*Predictor){
		"weights":                   func(p *Predictor) { p.Weights = p.Weights[1:] },
		"noise's deviation":         func(p *Predictor) { p.NoiseSD = -1 },
		"ridge":                     func(p *Predictor) { p.Posterior.Ridge = 0 },
		"leftover":                  func(p *Predictor) { p.Posterior.Leftover = math.NaN() },
		"centres need":              func(p *Predictor) { p.Posterior.Design = p.Posterior.Design[1:] },
		"design must be finite":     func(p *Predictor) { p.Posterior.Design[3] = math.Inf(1) },
		"not give a finite":         func(p *Predictor) { p.Posterior.Design[3] = 1e300 },
		"needs at least one centre": func(p *Predictor) { p.Centres, p.Weights, p.Posterior.Design = nil, nil, nil },
		"is for 2 inputs":           func(p *Predictor) { p.Kernel = withKernel(cloud(5, 2, 1), "gaussian[x2]", 1).Kernel },
		"must be square":            func(p *Predictor) { p.Kernel = Precomputed() },
	} {
		predictor := must(f.Predictor(t.Context()))
		damage(predictor)
		_, _, err := predictor.Predict(t.Context(), p.X)
		refused(t, err, want)
	}
}
