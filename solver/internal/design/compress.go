package design

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/updating"
)

// Compress returns the design for K = LLᵀ, given Lᵀ, in the coordinates of an
// orthonormal basis of L's columns on the sample. Its vectors are no longer than
// the rank, however many rows there are.
func Compress(ctx context.Context, s Sample, v []float64, lt dense.Matrix) (*Design, error) {
	const dependent = 1e-13 // share of a column that is only rounding

	var basis updating.QR
	x, coordinates := make([]float64, len(v)), dense.New(lt.Rows, lt.Rows)
	for n := 0; n < lt.Rows && ctx.Err() == nil; n++ {
		column := lt.Row(n)
		s.project(x, column)
		along, rest := basis.Project(x)
		copy(coordinates.Row(n), along)
		if rest > dependent*math.Sqrt(simd.Dot(column, column)) {
			coordinates.Set(n, len(along), rest)
			basis.Append(x, along, rest)
		}
	}
	if len(basis.Q) == 0 { // no unit varies on the sample
		basis.Q = [][]float64{make([]float64, len(v))}
	}
	s.project(x, v)
	target, rest := basis.Project(x)

	data, err := panel.Allocate(ctx, len(v)*len(target))
	if err != nil {
		return nil, err
	}
	d := &Design{Sample: s, Target: target, Rest: rest * rest, compressed: dense.Over(len(v), len(target), data)}
	return d, dense.Mul(ctx, 1, d.compressed, 1, lt.T(), coordinates.Slice(0, lt.Rows, 0, len(target)).View(), 0)
}
