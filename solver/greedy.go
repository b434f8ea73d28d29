package solver

import (
	"context"
	"fmt"
	"math"

	"regpath/solver/internal/design"
	"regpath/solver/internal/greedy"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
)

// Units returns the objective of [Spectrum.Fit] over sums of n kernel units, centred
// on rows. They are chosen one by one, each to lower the objective the most: among
// all rows up to 512, and among a changing draw of them beyond. The choice ends
// early at the global minimum. γ may be 0.
func Units(n int) Objective { return greedyUnits{n: n} }

type greedyUnits struct {
	squareLoss
	n int
}

func (g greedyUnits) String() string { return fmt.Sprintf("units(%d)", g.n) }

func (g greedyUnits) validate() error {
	if g.n < 1 {
		return fmt.Errorf("the number of units must be at least 1, not %d", g.n)
	}
	return nil
}

func (g greedyUnits) prepare(ctx context.Context, t *Trainer, p Problem, progress stage) error {
	const fewRows = 2000 // with more, a solve reads too little of K to repay holding it

	if err := t.prepareSquares(ctx, p, progress); err != nil {
		return err
	}
	spread := t.spread()
	t.setRange(1e-9*spread, 100*spread)
	t.walkWords += int64(greedy.Words(t.design, g.n))
	if t.k.Rows() > fewRows {
		return nil
	}
	return t.holdIfRoom(ctx)
}

func (g greedyUnits) start(ctx context.Context, t *Trainer, k *kmatrix.Reader, s design.Sample, _ int, _ *Network) (walk, error) {
	d, err := t.designOf(ctx, s)
	if err != nil {
		return nil, err
	}
	k = t.k.Reader(k.Budget, 0) // a column is seldom read twice
	m := float64(len(t.v))
	perfect := 1e-9 * simd.Dot(t.v, t.v) / m // an objective whose own rounding does not matter
	return func(gamma float64) trained {
		gamma = min(gamma, 1e100*k.Scale)
		chosen := greedy.Choose(k, d, g.n, m*gamma)
		out := t.squaresOf(k, s, chosen.Weights)
		out.normSquared = chosen.NormSquared
		out.objective = out.loss/m + gamma*out.normSquared
		out.gap = 1
		if chosen.Finished {
			out.gap = relativeGap(out.objective+perfect, chosen.Loss/m+gamma*out.normSquared+perfect)
		}
		out.trace = g.trace(chosen, len(t.v), out.objective)
		return out
	}, nil
}

// trace returns the objective after each unit. It ends at the final objective, and
// stays there if no further unit would help.
func (g greedyUnits) trace(chosen greedy.Result, rows int, final float64) []float64 {
	length := len(chosen.Trace)
	if chosen.Finished {
		length = min(g.n, rows)
	}
	trace := make([]float64, length)
	for i := range trace {
		trace[i] = final
		if i < len(chosen.Trace)-1 {
			trace[i] = math.Max(final, chosen.Trace[i]/float64(rows))
		}
	}
	return trace
}
