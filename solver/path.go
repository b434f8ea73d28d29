package solver

import (
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// Step is a point on the regularization path.
type Step struct {
	Summary
	// LOOMSE is the mean squared leave-one-out residual.
	LOOMSE float64
}

const (
	pathBatch  = 160 // values of γ in one sweep over the rows
	pathHeight = 60  // rows in one product
)

// Path returns a step for each γ, in the order given. It takes time proportional
// to rows × rank × len(gammas), and memory that does not grow with the rows.
func (s *Spectrum) Path(ctx context.Context, gammas []float64) ([]Step, error) {
	if err := checkGamma(gammas...); err != nil {
		return nil, err
	}
	steps, err := s.path(ctx, gammas)
	if err != nil {
		return nil, err
	}
	return s.units.steps(steps), nil
}

// steps returns a copy of working steps in the caller's units.
func (u units) steps(working []Step) []Step {
	steps := make([]Step, len(working))
	for i, step := range working {
		steps[i] = u.step(step)
	}
	return steps
}

func (u units) step(s Step) Step { return Step{u.summary(s.Summary), u.squared(s.LOOMSE)} }

// path is Path in working units.
func (s *Spectrum) path(ctx context.Context, gammas []float64) ([]Step, error) {
	steps := make([]Step, 0, len(gammas))
	for batch := range slices.Chunk(gammas, pathBatch) {
		fits := make([]*Fit, len(batch))
		if err := s.team.For(ctx, len(batch), func(_, g int) { fits[g] = s.fit(math.Abs(batch[g])) }); err != nil {
			return nil, err
		}
		if s.whole != nil || s.q == nil { // GCV stands in, for want of vectors
			for _, f := range fits {
				steps = append(steps, Step{f.working, f.working.GCV})
			}
			continue
		}
		sums, err := s.looSquares(ctx, fits)
		if err != nil {
			return nil, err
		}
		for g, f := range fits {
			if f.limit != nil {
				if sums[g], err = f.looSquares(ctx); err != nil {
					return nil, err
				}
			}
			steps = append(steps, Step{f.working, sums[g] / float64(s.Rows())})
		}
	}
	return steps, nil
}

// looSquares returns the sum of squared leave-one-out residuals, row by row.
func (f *Fit) looSquares(ctx context.Context) (float64, error) {
	sums := make([]float64, panel.Layout(f.spectrum.Rows()).Groups())
	err := f.spectrum.eachRow(ctx, func(group, i int, q []float64) {
		_, loo := f.residuals(i, q)
		sums[group] += loo * loo
	})
	return simd.Sum(sums), err
}

// looSquares is Fit.looSquares for many fits at once, but not valid for a
// vanishing γ; the result may have entries to spare.
func (s *Spectrum) looSquares(ctx context.Context, fits []*Fit) ([]float64, error) {
	for len(fits)%simd.PanelCols != 0 { // a ragged edge costs more than a few repeats
		fits = append(slices.Clip(fits), fits[0])
	}
	return s.q.looSquares(ctx, fits)
}

// packFilters returns the matrix with a column of weights for each fit.
func packFilters(fits []*Fit, weights func(*Fit) []float64) *dense.Packed {
	a := dense.New(len(fits), fits[0].spectrum.Rank())
	for g, f := range fits {
		copy(a.Row(g), weights(f))
	}
	return dense.Pack(a.T())
}
