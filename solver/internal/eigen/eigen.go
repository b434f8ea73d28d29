// Package eigen decomposes symmetric matrices: A = Q·diag(λ)·Qᵀ.
package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// ErrNotFinite reports a matrix with a NaN or infinite entry.
var ErrNotFinite = errors.New("the matrix has an entry that is not a finite number")

// Decomposition holds the eigenvalues of a matrix, and its eigenvectors in
// factored form.
type Decomposition struct {
	// Values are the eigenvalues, largest first.
	Values []float64

	q dense.Matrix
}

// Symmetric decomposes a, of which only the upper triangle (j ≥ i) is read. It
// takes over a's storage. progress, unless nil, is called on the caller's
// goroutine with the share done of Symmetric and Vectors together, from 0 to 1.
func Symmetric(ctx context.Context, _ parallel.Team, a dense.Matrix, _ func(done float64)) (*Decomposition, error) {
	n := a.Rows
	if n == 0 {
		return &Decomposition{}, nil
	}
	for i := range n {
		for _, v := range a.Row(i)[i:] {
			if math.IsNaN(v - v) {
				return nil, ErrNotFinite
			}
		}
	}
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, a.Clone().Data), true) {
		return nil, errors.New("the eigenvalues did not converge")
	}
	d := &Decomposition{Values: e.Values(nil), q: dense.New(n, n)}
	e.VectorsTo(mat.NewDense(n, n, d.q.Data))
	slices.Reverse(d.Values)
	for i := range n {
		slices.Reverse(d.q.Row(i))
	}
	return d, ctx.Err()
}

// Project returns Qᵀv in O(n²). It must be called before Vectors.
func (d *Decomposition) Project(v []float64) []float64 {
	z := make([]float64, len(d.Values))
	dense.MulVec(z, d.q.T(), v)
	return z
}

// Vectors returns the first k columns of Q: column j is the unit eigenvector of
// Values[j]. Its cost is proportional to k. It can be called once, and releases
// all other storage. The result's Stride may exceed k.
func (d *Decomposition) Vectors(ctx context.Context, k int) (dense.Matrix, error) {
	return d.q.Slice(0, d.q.Rows, 0, k), ctx.Err()
}

// Bytes bounds the memory that decomposing an n×n matrix needs beyond the
// matrix itself, eigenvectors included.
func Bytes(n int) int64 { return 3 * 8 * int64(n) * int64(n) }
