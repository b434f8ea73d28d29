package triangle

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// Invert overwrites the upper triangular r with all of (rᵀr)⁻¹. It uses room, which must be as large.
func Invert(ctx context.Context, team parallel.Team, r, room dense.Matrix) error {
	const width = block
	n := r.Rows
	strips, spaces := (n+width-1)/width, make([]dense.Workspace, team.Workers())
	span := func(s int) (lo, hi int) { return s * width, min((s+1)*width, n) }

	// room = r⁻¹, the costliest strip of columns first. What lies under a strip is never read.
	err := team.For(ctx, strips, func(worker, s int) {
		lo, hi := span(strips - 1 - s)
		columns := room.Slice(0, hi, lo, hi)
		for i := range hi {
			clear(columns.Row(i))
			if i >= lo {
				columns.Set(i, i-lo, 1)
			}
		}
		solveUpper(ctx, &spaces[worker], r, columns)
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
