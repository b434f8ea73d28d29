package solver

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/design"
	"regpath/solver/internal/effort"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/lasso"
)

// L1 returns the objective that penalizes the weights' absolute values, and so
// leaves most of them at zero:
//
//	(1/m) Σ (f(uᵢ) + b − vᵢ)² + γ Σ |cᵢ|,    f = Σ cᵢ K(·, uᵢ)
func L1() Objective { return l1Penalty{} }

type l1Penalty struct{ squareLoss }

func (l1Penalty) String() string { return "l1 penalty" }

func (l1Penalty) validate() error { return nil }

func (l1Penalty) prepare(ctx context.Context, t *Trainer, p Problem, progress stage) error {
	const manyUnits = 500

	if err := t.prepareSquares(ctx, p, progress); err != nil {
		return err
	}
	depth := 1e-6
	if !t.design.Compressed() {
		// Every round reads all of K, and at small γ nearly every unit is active.
		if err := t.hold(ctx); err != nil {
			return err
		}
		if t.k.Rows() > manyUnits {
			depth = 1e-5
		}
	}
	top := lasso.Ceiling(t.k.Reader(effort.New(ctx, t.effort), 0), t.design) / float64(t.k.Rows()) * t.units.scale
	if top == 0 { // the weights vanish at every γ
		top = 1
	}
	t.setRange(depth*top, top)
	return nil
}

func (l1Penalty) start(ctx context.Context, t *Trainer, k *kmatrix.Reader, s design.Sample, words int, warm *Network) (walk, error) {
	d, err := t.designOf(ctx, s)
	if err != nil {
		return nil, err
	}
	m := float64(len(t.v))
	penalty := func(gamma float64) float64 { return min(m*gamma/t.units.scale, 1e300) }

	active := lasso.New(k, d, words)
	if warm != nil {
		active.Start(t.weightsOf(warm), penalty(warm.Gamma))
	}
	return func(gamma float64) trained {
		weights, lower := active.Solve(penalty(gamma))
		out := t.squaresOf(k, s, weights)
		out.objective = (out.loss + penalty(gamma)*floats.Norm(weights, 1)) / m
		out.gap = relativeGap(out.objective, lower/m)
		return out
	}, nil
}
