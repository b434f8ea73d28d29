package triangle

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// inverseColumns sets columns to those of r⁻¹ from lo on, down to the last row in which they are not 0.
func inverseColumns(ctx context.Context, w *dense.Workspace, r, columns dense.Matrix, lo int) {
	for i := range columns.Rows {
		clear(columns.Row(i))
		if i >= lo {
			columns.Set(i, i-lo, 1)
		}
	}
	solveUpper(ctx, w, r, columns)
}

// Invert overwrites the upper triangular r with all of (rᵀr)⁻¹. It uses room, which must be as large.
func Invert(ctx context.Context, team parallel.Team, r, room dense.Matrix) error {
	const width = block
	n := r.Rows
	strips, spaces := (n+width-1)/width, make([]dense.Workspace, team.Workers())
	span := func(s int) (lo, hi int) { return s * width, min((s+1)*width, n) }

	// room = r⁻¹, the costliest strip of columns first. What lies under a strip is never read.
	err := team.For(ctx, strips, func(worker, s int) {
		lo, hi := span(strips - 1 - s)
		inverseColumns(ctx, &spaces[worker], r, room.Slice(0, hi, lo, hi), lo)
	})
	if err != nil {
		return err
	}
	return team.For(ctx, strips, func(worker, s int) {
		lo, hi := span(s)
		spaces[worker].Mul(r.Slice(0, hi, lo, hi), 1, room.Slice(0, hi, lo, n).View(), room.Slice(lo, hi, lo, n).T(), 0)
		dense.Transpose(r.Slice(lo, hi, 0, lo), r.Slice(0, lo, lo, hi))
	})
}

// InverseDiagonal returns the diagonal of (rᵀr)⁻¹, in half the time of [Invert]. Only the upper triangle of r is read.
func InverseDiagonal(ctx context.Context, team parallel.Team, r dense.Matrix) ([]float64, error) {
	const width = 4 * block
	n := r.Rows
	strips, spaces := (n+width-1)/width, make([]dense.Workspace, team.Workers())
	rooms, squares := dense.New(team.Workers(), n*min(width, n)), dense.New(strips, n)
	err := team.For(ctx, strips, func(worker, s int) {
		lo := (strips - 1 - s) * width
		hi := min(lo+width, n)
		columns := dense.Over(hi, hi-lo, rooms.Row(worker))
		inverseColumns(ctx, &spaces[worker], r, columns, lo)
		for i := range hi {
			squares.Set(s, i, simd.Dot(columns.Row(i), columns.Row(i)))
		}
	})
	diagonal := make([]float64, n)
	for s := range strips {
		simd.Axpy(1, squares.Row(s), diagonal)
	}
	return diagonal, err
}
