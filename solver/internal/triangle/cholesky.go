package triangle

import (
	"context"
	"math"
	"math/bits"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Cholesky overwrites the symmetric g, of which only the upper triangle is read,
// with the upper triangular R for which RᵀR = g. A pivot that rounding has wiped
// out is raised to the level of rounding, so g need only be semidefinite; its
// diagonal must be positive.
//
// Each worker takes a whole block of columns. It goes down them as far as the blocks before are finished, so
// workers wait for one another only at the diagonal. Meanwhile Rᵀ lies under that.
func Cholesky(ctx context.Context, team parallel.Team, g dense.Matrix) error {
	n := g.Rows
	spaces, finished := make([]dense.Workspace, team.Workers()), make([]chan struct{}, (n+block-1)/block)
	for b := range finished {
		finished[b] = make(chan struct{})
	}
	err := team.For(ctx, len(finished), func(worker, b int) {
		defer close(finished[b])
		w, lo, hi := &spaces[worker], b*block, min((b+1)*block, n)
		columns := g.Slice(0, hi, lo, hi)
		rows := func(from, to int) dense.Matrix { return columns.Slice(from, to, 0, hi-lo) }
		var floors [block]float64
		for i := lo; i < hi; i++ {
			floors[i-lo] = float64(n) * 0x1p-52 * g.At(i, i)
			clear(g.Row(i)[lo:i])
		}
		for done := 0; done < b; {
			next := b - 1<<bits.Len(uint(b-done-1))/2 // which leaves a power of two, under the blocks that are left now
			if <-finished[next-1]; ctx.Err() != nil {
				return
			}
			from, to := done*block, next*block
			w.Mul(rows(from, to), -1, g.Slice(from, to, 0, from).View(), rows(0, from).View(), 1)
			SolveLower(w, g.Slice(from, to, from, to), rows(from, to))
			lower := g.Slice(lo, hi, from, to)
			dense.Transpose(lower, rows(from, to))
			w.Mul(rows(lo, hi), -1, lower.View(), rows(from, to).View(), 1)
			done = next
		}
		factorSquare(rows(lo, hi), floors[:])
	})
	if err != nil {
		return err
	}
	return team.For(ctx, len(finished), func(_, b int) {
		for i := b * block; i < min((b+1)*block, n); i++ {
			clear(g.Row(i)[:i])
		}
	})
}

// factorSquare is Cholesky a row at a time, with the least pivot for each. It writes Rᵀ under the diagonal.
func factorSquare(g dense.Matrix, floors []float64) {
	for i := range g.Rows {
		row := g.Row(i)[i:]
		simd.Eliminate(row, g.Row(i)[:i], g.Data[i:], g.Stride, 1)
		row[0] = max(row[0], floors[i])
		simd.Scale(1/math.Sqrt(row[0]), row)
		for j, v := range row {
			g.Data[(i+j)*g.Stride+i] = v
		}
	}
}
