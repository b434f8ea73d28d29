package solver

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func bounded(t *testing.T, p inverse) (*Spectrum, *Nonnegative) {
	t.Helper()
	s := must(Decompose(t.Context(), p.Problem, Options{}))
	return s, must(s.Nonnegative(t.Context(), p.X, p.Y))
}

// The conditions are checked from the definitions alone. With c = W(v − Af)/m, f is optimal if and only if γf = K(Aᵀc + μ)
// for some μ ≥ 0 that is 0 wherever f is not. These kernels can be inverted, which gives μ.
func TestNonnegativeMeetsItsOptimalityConditionsAlongThePath(t *testing.T) {
	const rows, width = 40, 0.1
	for _, c := range [][2]string{{"matrix", "white"}, {"matrix", "matern(1.5)"}, {"exp(-3*s*t)", "laplace"}, {"blur(0.1)", "laplace"}} {
		p := newInverse(t, c[0], c[1], width, rows)
		p.Weights = floats.Span(make([]float64, rows), 0.5, 1.5)
		s, n := bounded(t, p)
		q, _ := s.Quadrature()
		nodes := len(q.Nodes)
		w := must(p.forward.matrix(t.Context(), 1, nodes-1, matrixOf(p.X)))
		a, shares := mat.NewDense(rows, nodes, w.Data), mat.NewDense(nodes, 1, floats.Span(make([]float64, nodes), 0, 1))
		var precision mat.Dense
		if err := precision.Inverse(must(Gram(must(ParseFormula(c[1])).Kernel(width), shares, shares))); err != nil {
			t.Fatal(err)
		}

		var f *BoundedFit
		held := 0
		for i, gamma := range slices.Backward(s.Gammas()) {
			if i%3 > 0 {
				continue
			}
			f = must(n.Solve(t.Context(), gamma, f))
			var missed, pull, multipliers mat.VecDense
			solution := mat.NewVecDense(nodes, f.Solution)
			missed.MulVec(a, solution)
			missed.SubVec(mat.NewVecDense(rows, p.Y), &missed)
			missed.MulElemVec(&missed, mat.NewVecDense(rows, p.Weights))
			pull.MulVec(a.T(), &missed)
			multipliers.MulVec(&precision, solution)
			multipliers.ScaleVec(gamma, &multipliers)
			multipliers.AddScaledVec(&multipliers, -1.0/rows, &pull)
			tolerance := 1e-8 * mat.Norm(a, math.Inf(1)) * floats.Max(p.Y) / float64(nodes)
			for j, value := range f.Solution {
				if mu := multipliers.AtVec(j); !f.Converged || value < 0 || mu < -tolerance || value > 0 && mu > tolerance {
					t.Fatalf("%v at γ = %g: node %d has f = %g and μ = %g ± %g", c, gamma, j, value, mu, tolerance)
				}
			}
			held = max(held, len(f.active))
		}
		if held == 0 {
			t.Errorf("%v: the bound never binds", c)
		}
	}
}

// A smooth kernel has no inverse, and its constraints are nearly dependent. The solutions along a path are all
// feasible at every γ, so none may beat another at its own; and the start must not matter.
func TestNonnegativeIsLeastUnderASmoothKernel(t *testing.T) {
	for _, prior := range []string{"gaussian", "matern(2.5)"} {
		p := newInverse(t, "blur(0.1)", prior, 0.08, 50)
		s, n := bounded(t, p)
		var path []*BoundedFit
		var f *BoundedFit
		for i, gamma := range slices.Backward(s.Gammas()) {
			if i%4 == 0 {
				f = must(n.Solve(t.Context(), gamma, f))
				path = append(path, f)
			}
		}
		for i, f := range path {
			for _, other := range path {
				if !f.Converged || other.TrainMSE+f.Gamma*other.Norm*other.Norm < f.Objective*(1-1e-8) {
					t.Fatalf("%s: the solution at γ = %g beats that at %g", prior, other.Gamma, f.Gamma)
				}
			}
			allNear(t, "Af", must(p.forward.Apply(t.Context(), f.Solution, p.X))[:3], f.RowsAt([]int{0, 1, 2}).Fitted, 1e-6)
			if i%8 == 0 {
				allNear(t, "from cold", must(n.Solve(t.Context(), f.Gamma, nil)).Solution, f.Solution, 1e-5)
			}
		}
	}
}

func TestABoundThatDoesNotBindChangesNothing(t *testing.T) {
	p := newInverse(t, "blur(0.1)", "gaussian", 0.5, 30)
	floats.AddConst(5, p.Y)
	s, n := bounded(t, p)
	got, want := must(n.Solve(t.Context(), 0.01, nil)), must(s.Path(t.Context(), []float64{0.01}))[0]
	numbers := func(s Step) []float64 {
		return []float64{s.DF, s.TrainMSE, s.GCV, s.Norm, s.Objective, s.NoiseSD, s.LOOMSE}
	}
	allNear(t, "step", numbers(got.Step), numbers(want), 1e-8)
}
