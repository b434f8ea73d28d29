package triangle

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
)

func random(rows, cols int) *mat.Dense {
	source, a := rand.New(rand.NewPCG(1, uint64(rows))), mat.NewDense(rows, cols, nil)
	a.Apply(func(_, _ int, _ float64) float64 { return source.NormFloat64() }, a)
	return a
}

func shared(a *mat.Dense) dense.Matrix {
	raw := a.RawMatrix()
	return dense.Over(raw.Rows, raw.Cols, raw.Data)
}

func checkProduct(t *testing.T, name string, a, b, want mat.Matrix) {
	t.Helper()
	var got mat.Dense
	if got.Mul(a, b); !mat.EqualApprox(&got, want, 1e-11) {
		n, _ := want.Dims()
		t.Errorf("%s is wrong at size %d", name, n)
	}
}

// factor returns aᵀa and its Cholesky factor.
func factor(t *testing.T, a *mat.Dense) (g, r *mat.Dense) {
	t.Helper()
	g = new(mat.Dense)
	g.Mul(a.T(), a)
	r = mat.DenseCopyOf(g)
	if err := Cholesky(t.Context(), 3, shared(r)); err != nil {
		t.Fatal(err)
	}
	return g, r
}

func TestFactorAndSolve(t *testing.T) {
	for _, n := range []int{1, leaf, leaf + 1, block - 1, block, block + 1, strip + block + 1, 6*block + 5} {
		g, r := factor(t, random(2*n, n))
		checkProduct(t, "Cholesky", r.T(), r, g)

		inverse := mat.DenseCopyOf(r)
		if err := Invert(t.Context(), 3, shared(inverse), shared(random(n, n))); err != nil {
			t.Fatal(err)
		}
		checkProduct(t, "Invert", inverse, g, mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)))

		var w dense.Workspace
		b := random(n, 7)
		x := mat.DenseCopyOf(b)
		if err := SolveUpper(t.Context(), 2, shared(r), shared(x)); err != nil {
			t.Fatal(err)
		}
		checkProduct(t, "SolveUpper", r, x, b)
		x.Copy(b)
		SolveLower(&w, shared(mat.DenseCopyOf(r.T())), shared(x))
		checkProduct(t, "SolveLower", r.T(), x, b)
	}
}

func TestCholeskyOfASingularMatrix(t *testing.T) {
	a := random(20, 6)
	a.SetCol(3, mat.Col(nil, 1, a))
	g, r := factor(t, a)
	checkProduct(t, "Cholesky", r.T(), r, g)
	if !(r.At(3, 3) > 0) {
		t.Errorf("the lost pivot is %g", r.At(3, 3))
	}
}
