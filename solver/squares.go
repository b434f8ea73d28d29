package solver

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// squareLoss is the part that the methods of the square loss share.
type squareLoss struct{}

func (squareLoss) miss(fitted, response float64) float64 {
	return (fitted - response) * (fitted - response)
}

// prepareSquares sets the working response and the design of all rows.
func (t *Trainer) prepareSquares(ctx context.Context, p Problem, progress stage) (err error) {
	if t.v, t.units, err = workingResponse(ctx, t.team, p.Y, !p.NoIntercept); err != nil {
		return err
	}
	if t.lt, err = t.lowRank(ctx, progress.part(0, 0.5)); err != nil {
		return err
	}
	t.design, err = t.designOf(ctx, t.all)
	return err
}

// lowRank returns Lᵀ with K = LLᵀ up to rounding, or no rows if that takes a rank
// too high to save time, or for the memory.
func (t *Trainer) lowRank(ctx context.Context, progress stage) (dense.Matrix, error) {
	const (
		mostRank = 400
		copies   = 5 // of L that are alive while the design is made
	)
	m := t.k.Rows()
	limit := min(mostRank, m/3, t.spare()/m/copies)
	if limit < 1 {
		return dense.Matrix{}, nil
	}
	j := job{x: t.k.X, kernel: t.k.Kernel, team: t.team}
	f, err := factorize(ctx, j, plan{rank: limit, dense: true, team: t.team}, progress)
	if err != nil || !f.exact() {
		return dense.Matrix{}, err
	}
	lt := dense.New(f.rank, m)
	return lt, f.l.Sweep(ctx, t.team, func(_ int, p panel.Panel) {
		for n := range f.rank {
			copy(p.Of(lt.Row(n)), f.l.Column(p, n))
		}
	})
}

func (t *Trainer) designOf(ctx context.Context, s design.Sample) (*design.Design, error) {
	switch {
	case t.design != nil && len(s.HeldOut) == 0:
		return t.design, nil
	case t.lt.Rows > 0:
		return design.Compress(ctx, s, t.v, t.lt)
	}
	return design.New(s, t.v), nil
}

// squaresOf returns the solution with the given weights, from the kernel itself.
func (t *Trainer) squaresOf(k *kmatrix.Reader, s design.Sample, weights []float64) trained {
	out := trained{weights: weights, fitted: k.Times(weights)}
	out.normSquared = max(0, simd.Dot(weights, out.fitted))
	out.intercept = s.Level(t.v) - s.Level(out.fitted)
	simd.Offset(out.fitted, out.fitted, out.intercept)
	out.loss = t.misses(out, s.Rows)
	return out
}
