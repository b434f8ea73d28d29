package dense

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Workspace computes products on the calling goroutine and keeps its buffers
// between them. The zero value is ready; give each worker its own.
type Workspace struct{}

// Mul sets c = alpha·a·b + beta·c. With beta = 0, c is not read. c must not
// overlap a or b.
func (*Workspace) Mul(c Matrix, alpha float64, a, b View, beta float64) {
	op := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	_, k := a.Dims()
	gonum.Implementation{}.Dgemm(op[a.transposed], op[b.transposed], c.Rows, c.Cols, k, alpha,
		a.stored.Data, max(1, a.stored.Stride), b.stored.Data, max(1, b.stored.Stride), beta, c.Data, max(1, c.Stride))
}

// Packed is a copy of a right factor, laid out for many products. Workers may
// share one.
type Packed struct{ b View }

// Pack copies b.
func Pack(b View) *Packed { return &Packed{View{b.stored.Clone(), b.transposed}} }

// MulPacked is Mul with a right factor packed beforehand.
func (w *Workspace) MulPacked(c Matrix, alpha float64, a View, b *Packed, beta float64) {
	w.Mul(c, alpha, a, b.b, beta)
}

// Mul is Workspace.Mul shared out over a team. After an error c is undefined.
func Mul(ctx context.Context, team parallel.Team, c Matrix, alpha float64, a, b View, beta float64) error {
	return team.For(ctx, 1, func(_, _ int) { new(Workspace).Mul(c, alpha, a, b, beta) })
}

// Gram sets both triangles of c to alpha·aᵀ·a, at half the cost of Mul.
func Gram(ctx context.Context, team parallel.Team, c Matrix, alpha float64, a View) error {
	return Mul(ctx, team, c, alpha, a.T(), a, 0)
}

// MulVec sets y = a·x.
func MulVec(y []float64, a View, x []float64) {
	if a.transposed {
		clear(y)
	}
	for i := range a.stored.Rows {
		if a.transposed {
			simd.Axpy(x[i], a.stored.Row(i), y)
		} else {
			y[i] = simd.Dot(a.stored.Row(i), x)
		}
	}
}
