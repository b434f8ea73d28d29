package solver

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// posteriorOf works out a functional's value and variance by a bordered solve, in units of the noise's variance.
func posteriorOf(p Problem, gamma float64, f Functional) (value, variance float64) {
	m, ridge := len(p.Y), float64(len(p.Y))*gamma
	size, weights := m+1, mat.NewVecDense(len(f.Weights), f.Weights)
	if p.NoIntercept {
		size = m
	}
	a, k, y := mat.NewDense(size, size, nil), mat.NewVecDense(size, nil), mat.NewVecDense(size, append(p.Y[:m:m], 0)[:size])
	a.Copy(must(Gram(p.Kernel, p.X, p.X)))
	k.SliceVec(0, m).(*mat.VecDense).MulVec(must(Gram(p.Kernel, p.X, f.Points)), weights)
	for i := range m {
		if a.Set(i, i, a.At(i, i)+ridge); size > m {
			a.Set(i, m, 1)
			a.Set(m, i, 1)
			k.SetVec(m, mat.Sum(weights))
		}
	}
	var solved mat.VecDense
	must(0, solved.SolveVec(a, k))
	return mat.Dot(&solved, y), (mat.Inner(weights, must(Gram(p.Kernel, f.Points, f.Points)), weights) - mat.Dot(&solved, k)) / ridge
}

func TestFunctionalsMatchDirectSolves(t *testing.T) {
	const gamma = 1e-3
	functionals := []Functional{
		{mat.NewDense(1, 2, []float64{0.3, 2.5}), []float64{1}},
		{cloud(8, 2, 1).X, []float64{0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.2}},
		{mat.NewDense(2, 2, []float64{0.49, 1, 0.51, 1}), []float64{-50, 50}},
	}
	for _, formula := range []string{"gaussian", "matern(1.5)[x1] + linear"} {
		onEveryRoute(t, formula, withKernel(cloud(40, 2, 1), formula, 1), func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			fit := must(s.Fit(gamma))
			mean, sd := must(s.ProbeFunctionals(t.Context(), len(functionals), func(i int) Functional { return functionals[i] })).Predict(fit)
			for i, f := range functionals {
				value, variance := posteriorOf(p, gamma, f)
				near(t, "the value", mean[i], value, 1e-7)
				near(t, "the deviation", sd[i], fit.NoiseSD*math.Sqrt(variance), 1e-5)
			}
			_, err := s.ProbeFunctionals(t.Context(), 1, func(int) Functional { return Functional{Points: p.X} })
			refused(t, err, "weight for each point")
		})
	}
}

func TestValuesMatchAProbe(t *testing.T) {
	points, gammas := cloud(250, 2, 1).X, []float64{1e-5, 0.1}
	for _, formula := range []string{"gaussian", "features(0)"} {
		onEveryRoute(t, formula, withKernel(cloud(40, 2, 1), formula, 1), func(t *testing.T, _ Problem, s *Spectrum) {
			t.Helper()
			values := must(s.Values(t.Context(), points, gammas))
			for g, gamma := range gammas {
				want, _ := must(s.Probe(t.Context(), points)).Predict(must(s.Fit(gamma)))
				allNear(t, "values", mat.Col(nil, g, values), want, 1e-9)
			}
			must(s.ProbeFunctionals(t.Context(), 1, func(int) Functional { return Functional{mat.NewDense(1, 2, nil), []float64{1}} }))
		})
	}
}
