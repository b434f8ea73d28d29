// Package triangle factors and solves with triangular matrices, by blocks, so
// that nearly all the work is matrix products.
package triangle

import (
	"context"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	leaf  = simd.StripRows // rows that are substituted one at a time
	block = 16 * leaf      // rows that are factored together
	strip = 128            // columns in one worker's share of a product
)

// middle returns where to halve more rows than a leaf.
func middle(n int) int { return (n/2 + leaf - 1) / leaf * leaf }

// SolveLower overwrites b with l⁻¹·b. Only the lower triangle of l is read.
func SolveLower(w *dense.Workspace, l, b dense.Matrix) {
	n := b.Rows
	if n <= leaf {
		for i := range n {
			simd.Eliminate(b.Row(i), l.Row(i)[:i], b.Data, b.Stride, 1/l.At(i, i))
		}
		return
	}
	m := middle(n)
	top, bottom := b.Slice(0, m, 0, b.Cols), b.Slice(m, n, 0, b.Cols)
	SolveLower(w, l, top)
	w.Mul(bottom, -1, l.Slice(m, n, 0, m).View(), top.View(), 1)
	SolveLower(w, l.Slice(m, n, m, n), bottom)
}

// SolveTransposed returns u⁻ᵀ·b in a new slice. Only the upper triangle of u is read.
func SolveTransposed(u dense.Matrix, b []float64) []float64 {
	x := slices.Clone(b)
	for i := range x {
		x[i] /= u.At(i, i)
		simd.Axpy(-x[i], u.Row(i)[i+1:], x[i+1:])
	}
	return x
}

// SolveUpper overwrites b with u⁻¹·b. Only the upper triangle of u is read. After an error b is undefined.
func SolveUpper(ctx context.Context, team parallel.Team, u, b dense.Matrix) error {
	spaces := make([]dense.Workspace, team.Workers())
	return team.For(ctx, (b.Cols+strip-1)/strip, func(worker, s int) {
		solveUpper(ctx, &spaces[worker], u, b.Slice(0, b.Rows, s*strip, min((s+1)*strip, b.Cols)))
	})
}

// solveUpper is one worker's part of SolveUpper.
func solveUpper(ctx context.Context, w *dense.Workspace, u, b dense.Matrix) {
	n := b.Rows
	if n <= leaf {
		for i := n - 1; i >= 0; i-- {
			simd.Eliminate(b.Row(i), u.Row(i)[i+1:n], b.Slice(i+1, n, 0, b.Cols).Data, b.Stride, 1/u.At(i, i))
		}
		return
	}
	m := middle(n)
	top, bottom := b.Slice(0, m, 0, b.Cols), b.Slice(m, n, 0, b.Cols)
	solveUpper(ctx, w, u.Slice(m, n, m, n), bottom)
	if n <= block || ctx.Err() == nil {
		w.Mul(top, -1, u.Slice(0, m, m, n).View(), bottom.View(), 1)
		solveUpper(ctx, w, u, top)
	}
}
