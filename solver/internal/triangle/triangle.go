// Package triangle factors and solves with triangular matrices, by blocks, so
// that nearly all the work is matrix products.
package triangle

import (
	"context"
	"math"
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

// Cholesky overwrites the symmetric g, of which only the upper triangle is read,
// with the upper triangular R for which RᵀR = g. A pivot that rounding has wiped
// out is raised to the level of rounding, so g need only be semidefinite; its
// diagonal must be positive.
func Cholesky(ctx context.Context, team parallel.Team, g dense.Matrix) error {
	n := g.Rows
	spaces, room := make([]dense.Workspace, team.Workers()), make([]float64, min(block, n)*n)
	eachStrip := func(from int, visit func(w *dense.Workspace, from, to int)) error {
		return team.For(ctx, (n-from+strip-1)/strip, func(worker, s int) {
			visit(&spaces[worker], from+s*strip, min(from+(s+1)*strip, n))
		})
	}
	var floors [block]float64
	for lo := 0; lo < n; lo += block {
		hi := min(lo+block, n)
		// lower is the same rows of Rᵀ.
		lower := dense.Over(hi-lo, hi, room)
		dense.Transpose(lower, g.Slice(0, lo, lo, hi))
		for i := lo; i < hi; i++ {
			floors[i-lo] = float64(n) * 0x1p-52 * g.At(i, i)
			clear(g.Row(i)[:i])
		}
		err := eachStrip(lo, func(w *dense.Workspace, from, to int) {
			w.Mul(g.Slice(lo, hi, from, to), -1, lower.Slice(0, hi-lo, 0, lo).View(), g.Slice(0, lo, from, to).View(), 1)
		})
		if err != nil {
			return err
		}
		lower = lower.Slice(0, hi-lo, lo, hi)
		factorSquare(g.Slice(lo, hi, lo, hi), lower, floors[:])
		if err := eachStrip(hi, func(w *dense.Workspace, from, to int) { SolveLower(w, lower, g.Slice(lo, hi, from, to)) }); err != nil {
			return err
		}
	}
	return nil
}

// factorSquare is Cholesky a row at a time, with the least pivot for each. It also writes Rᵀ to lower.
func factorSquare(g, lower dense.Matrix, floors []float64) {
	for i := range g.Rows {
		row := g.Row(i)[i:]
		simd.Eliminate(row, lower.Row(i)[:i], g.Data[i:], g.Stride, 1)
		row[0] = max(row[0], floors[i])
		simd.Scale(1/math.Sqrt(row[0]), row)
		clear(g.Row(i)[:i])
		for j, v := range row {
			lower.Data[(i+j)*lower.Stride+i] = v
		}
	}
}
