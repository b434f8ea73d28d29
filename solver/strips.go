package solver

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// stripWidth is the number of columns in a strip: few enough that a panel times
// a strip takes a few milliseconds at the highest ranks.
const stripWidth = 192

func strips(columns int) int { return (columns + stripWidth - 1) / stripWidth }

// strip returns the i-th strip of a, sharing its entries.
func strip(a dense.Matrix, i int) dense.Matrix {
	return a.Slice(0, a.Rows, i*stripWidth, min((i+1)*stripWidth, a.Cols))
}

// packedStrips is a right factor of many products.
type packedStrips []*dense.Packed

func packStrips(ctx context.Context, team parallel.Team, b dense.Matrix) (packedStrips, error) {
	packed := make(packedStrips, strips(b.Cols))
	return packed, team.For(ctx, len(packed), func(_, i int) { packed[i] = dense.Pack(strip(b, i).View()) })
}

// multiply sets c = a·b, unless ctx is done first.
func (b packedStrips) multiply(ctx context.Context, w *dense.Workspace, c dense.Matrix, a dense.View) {
	for i := 0; i < len(b) && ctx.Err() == nil; i++ {
		w.MulPacked(strip(c, i), 1, a, b[i], 0)
	}
}

// row fills dst from row i, and returns it.
func (b packedStrips) row(dst []float64, i int) []float64 {
	for s, packed := range b {
		packed.GetRow(i, dst[s*stripWidth:])
	}
	return dst
}
