package solver

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
)

// Test returns, for each γ, the mean squared error of the fit on other rows,
// whose inputs x must be scaled like the problem's. Its memory does not grow with their number.
func (s *Spectrum) Test(ctx context.Context, x *mat.Dense, y, gammas []float64) ([]float64, error) {
	return s.TestWeighted(ctx, x, y, nil, gammas)
}

// TestWeighted is [Spectrum.Test] with a weighted mean, unless weights is nil.
func (s *Spectrum) TestWeighted(ctx context.Context, x *mat.Dense, y, weights, gammas []float64) ([]float64, error) {
	if rows := matrixOf(x).Rows; rows != len(y) || rows == 0 {
		return nil, fmt.Errorf("there are %d rows to test on and %d responses", rows, len(y))
	}
	w, err := newRowWeights(weights, len(y))
	if err != nil {
		return nil, err
	}
	var scores []float64
	for batch := range slices.Chunk(gammas, pathBatch) {
		fits := make([]*Fit, len(batch))
		for g, gamma := range batch {
			if fits[g], err = s.Fit(gamma); err != nil {
				return nil, err
			}
		}
		sums, err := s.testSquares(ctx, x, y, w, fits)
		if err != nil {
			return nil, err
		}
		floats.Scale(1/float64(len(y)), sums)
		scores = append(scores, sums...)
	}
	return scores, nil
}

func (s *Spectrum) testSquares(ctx context.Context, x *mat.Dense, y []float64, w rowWeights, fits []*Fit) ([]float64, error) {
	const height = 1024
	weights := packFilters(fits, func(f *Fit) []float64 { return f.pass.filtered })
	sums, room := make([]float64, len(fits)), make([]float64, height*len(fits))
	var workspace dense.Workspace
	for lo := 0; lo < len(y); lo += height {
		hi := min(lo+height, len(y))
		probe, err := s.Probe(ctx, mat.DenseCopyOf(x.Slice(lo, hi, 0, matrixOf(x).Cols)))
		if err != nil {
			return nil, err
		}
		predicted := dense.Over(hi-lo, len(fits), room)
		if s.Rank() > 0 {
			workspace.MulPacked(ctx, predicted, probe.q.View(), weights)
		}
		for i, observed := range y[lo:hi] {
			for g, value := range predicted.Row(i) {
				miss := observed - s.units.level(value)
				sums[g] += w.at(lo+i) * miss * miss
			}
		}
	}
	return sums, ctx.Err()
}
