// Package eigen decomposes symmetric matrices: A = Q·diag(λ)·Qᵀ.
//
// Householder reflections H reduce A to a tridiagonal matrix T = Hᵀ·A·H, divide
// and conquer finds the eigenvectors Z of T, and Q = H·Z. A matrix too large for
// the caches is reduced in two stages: H makes a band of it, G makes T of that, and
// Q = H·G·Z. The result has the same bits on every run and for any number of workers.
//
// The package exists because gonum lacks divide and conquer and an FMA product. gonum is the oracle in its tests.
//
//  1. Blocks of reflections reduce the matrix, each step making one pass over the triangle that the cores share (reduce.go).
//     From 3,000 rows with AVX-512, or 4,200 with AVX2, those passes would wait for the memory. So products first make a band
//     (narrow.go), and sweeps of short reflectors finish the work (chase.go). That takes more arithmetic, and narrower vectors
//     do without it: on the first Zen, which halves AVX2's, one stage is a fifth faster.
//  2. Cuppen's divide and conquer solves T, with deflation and Gu–Eisenstat vectors. A merge sums the near poles of each
//     root, and interpolates the far ones to rounding (far.go).
//  3. The reflectors are applied back to batches of eigenvectors, less those that would meet only zeros (transform.go).
//
// A few leading pairs need none of that: see [Leading].
package eigen

import (
	"context"
	"errors"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// ErrNotFinite reports a matrix with a NaN or infinite entry, or with an
// eigenvalue too large to represent.
var ErrNotFinite = errors.New("the matrix has an entry or an eigenvalue that is not a finite number")

// epsilon is the spacing of the numbers just above 1.
const epsilon = 0x1p-52

// Decomposition holds the eigenvalues of a matrix, and its eigenvectors in
// factored form.
type Decomposition struct {
	// Values are the eigenvalues, largest first.
	Values []float64

	h     reflectors
	zt    dense.Matrix // the eigenvectors of T, as rows
	order []int        // the row of zt for each of Values
	job   *job
}

// Symmetric decomposes a, of which only the upper triangle (j ≥ i) counts. It
// takes over a's storage. progress, unless nil, is called on the caller's
// goroutine with the share done of Symmetric and Vectors together, from 0 to 1.
func Symmetric(ctx context.Context, team parallel.Team, a dense.Matrix, progress func(done float64)) (*Decomposition, error) {
	if a.Rows != a.Cols {
		panic("eigen: the matrix is not square")
	}
	return newJob(team, a.Rows, paysToBand(a.Rows), progress).decompose(ctx, a)
}

// Values is [Symmetric] for a caller that will not ask for the vectors, which makes two stages pay from half the order.
func Values(ctx context.Context, team parallel.Team, a dense.Matrix, progress func(done float64)) (*Decomposition, error) {
	return newJob(team, a.Rows, paysToBand(2*a.Rows), progress).decompose(ctx, a)
}

func (job *job) decompose(ctx context.Context, a dense.Matrix) (*Decomposition, error) {
	by, err := scaleOf(ctx, job, a)
	if err != nil {
		return nil, err
	}
	t, h, err := job.tridiagonal(ctx, a, by)
	if err != nil {
		return nil, err
	}
	values, zt, err := t.solve(ctx, job)
	if err != nil {
		return nil, err
	}
	d := &Decomposition{h: h, zt: zt, job: job}
	if d.Values, d.order, err = by.restore(values); err != nil {
		return nil, err
	}
	return d, nil
}

// tridiagonal returns T and H, and leaves any G under the diagonal of a.
func (job *job) tridiagonal(ctx context.Context, a dense.Matrix, by scale) (tridiagonal, reflectors, error) {
	if !job.banded {
		return reduce(ctx, job, a, by)
	}
	b, h, err := narrow(ctx, job, a, by)
	if err != nil {
		return tridiagonal{}, h, err
	}
	t, err := b.chase(ctx, job, sweeps{a})
	return t, h, err
}

// Vectors returns the first k columns of Q: column j is the unit eigenvector of
// Values[j]. Its cost is proportional to k. It can be called once: the result
// lies in the decomposed matrix's storage, and all other storage is released.
func (d *Decomposition) Vectors(ctx context.Context, k int) (dense.Matrix, error) {
	d.checkUnspent()
	defer func() { *d = Decomposition{Values: d.Values} }()
	columns := make([][]float64, k)
	for j, row := range d.order[:k] {
		columns[j] = d.zt.Row(row)
	}
	q := d.h.v.Slice(0, d.h.v.Rows, 0, k)
	if err := d.transform(ctx, d.job, q, columns); err != nil {
		return dense.Matrix{}, err
	}
	d.job.report(applyingH, 1)
	return q, nil
}

func (d *Decomposition) checkUnspent() {
	if d.job == nil {
		panic("eigen: Vectors has used up the decomposition")
	}
}
