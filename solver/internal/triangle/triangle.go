// Package triangle factors and solves with triangular matrices, by blocks, so
// that nearly all the work is matrix products.
package triangle

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	block = 48  // rows that are substituted one at a time
	strip = 256 // columns in one worker's share of a product
)

// SolveLower overwrites b with l⁻¹·b. Only the lower triangle of l is read.
func SolveLower(w *dense.Workspace, l, b dense.Matrix) {
	for lo := 0; lo < b.Rows; lo += block {
		hi := min(lo+block, b.Rows)
		rows := b.Slice(lo, hi, 0, b.Cols)
		if lo > 0 {
			w.Mul(rows, -1, l.Slice(lo, hi, 0, lo).View(), b.Slice(0, lo, 0, b.Cols).View(), 1)
		}
		for i := lo; i < hi; i++ {
			simd.Eliminate(b.Row(i), l.Row(i)[lo:i], rows.Data, b.Stride, 1/l.At(i, i))
		}
	}
}

// SolveUpper overwrites b with u⁻¹·b. Only the upper triangle of u is read.
func SolveUpper(ctx context.Context, w *dense.Workspace, u, b dense.Matrix) {
	n := b.Rows
	for hi := n; hi > 0 && ctx.Err() == nil; hi -= block {
		lo := max(hi-block, 0)
		if hi < n {
			w.Mul(b.Slice(lo, hi, 0, b.Cols), -1, u.Slice(lo, hi, hi, n).View(), b.Slice(hi, n, 0, b.Cols).View(), 1)
		}
		for i := hi - 1; i >= lo; i-- {
			simd.Eliminate(b.Row(i), u.Row(i)[i+1:hi], b.Slice(i+1, hi, 0, b.Cols).Data, b.Stride, 1/u.At(i, i))
		}
	}
}

// Cholesky overwrites the symmetric g, of which only the upper triangle is read,
// with the upper triangular R for which RᵀR = g. A pivot that rounding has wiped
// out is raised to the level of rounding, so g need only be semidefinite; its
// diagonal must be positive.
func Cholesky(ctx context.Context, team parallel.Team, g dense.Matrix) error {
	n := g.Rows
	spaces := make([]dense.Workspace, team.Workers())
	var floors, above [block]float64
	for lo := 0; lo < n; lo += block {
		hi := min(lo+block, n)
		for i := lo; i < hi; i++ {
			floors[i-lo] = float64(n) * 0x1p-52 * g.At(i, i)
		}
		err := team.For(ctx, (n-lo+strip-1)/strip, func(worker, s int) {
			from, to := lo+s*strip, min(lo+(s+1)*strip, n)
			spaces[worker].Mul(g.Slice(lo, hi, from, to), -1, g.Slice(0, lo, lo, hi).T(), g.Slice(0, lo, from, to).View(), 1)
		})
		if err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			for k := lo; k < i; k++ {
				above[k-lo] = g.At(k, i)
			}
			row := g.Row(i)[i:]
			simd.Eliminate(row, above[:i-lo], g.Slice(lo, i, i, n).Data, g.Stride, 1)
			row[0] = max(row[0], floors[i-lo])
			simd.Scale(1/math.Sqrt(row[0]), row)
			clear(g.Row(i)[:i])
		}
	}
	return nil
}
