package solver

import (
	"context"
	"fmt"
	"slices"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/svm"
)

// Hinge returns the objective of a support vector machine with C = 1/(2mγ):
//
//	(1/m) Σ max(0, 1 − vᵢ(f(uᵢ) + b)) + γ‖f‖²
//
// The response must take two values. The lower counts as −1 and the higher as +1.
func Hinge() Objective { return hingeLoss{} }

type hingeLoss struct{}

func (hingeLoss) String() string { return "hinge loss" }

func (hingeLoss) validate() error { return nil }

func (hingeLoss) prepare(ctx context.Context, t *Trainer, p Problem, _ stage) (err error) {
	if t.v, err = signedLabels(p.Y); err != nil {
		return err
	}
	t.units, t.strata = units{scale: 1}, true
	spread := t.spread()
	t.setRange(1e-8*spread, spread)
	return t.holdIfRoom(ctx)
}

func signedLabels(y []float64) ([]float64, error) {
	const remedy = "the hinge loss needs a response with exactly two values, and this one has %s: choose another response or the square loss"

	lower, higher := slices.Min(y), slices.Max(y)
	if lower == higher {
		return nil, fmt.Errorf(remedy, "only one")
	}
	labels := make([]float64, len(y))
	for i, v := range y {
		switch v {
		case lower:
			labels[i] = -1
		case higher:
			labels[i] = 1
		default:
			return nil, fmt.Errorf(remedy, fmt.Sprintf("more (%g, %g, %g)", lower, v, higher))
		}
	}
	return labels, nil
}

func (hingeLoss) start(_ context.Context, t *Trainer, k *kmatrix.Reader, s design.Sample, words int, warm *Network) (walk, error) {
	m := float64(len(t.v))
	// The limits keep every product finite. Beyond them nothing changes but rounding.
	cost := func(gamma float64) float64 { return min(max(1/(2*m*gamma), 1e-300), 1e30/k.Scale) }

	machine := svm.New(k, s, t.v, words)
	if warm != nil {
		machine.Start(t.weightsOf(warm), cost(warm.Gamma))
	}
	return func(gamma float64) trained {
		c := cost(gamma)
		found := machine.Solve(c)
		return trained{
			weights: found.Weights, fitted: found.Fitted, intercept: found.Intercept, normSquared: found.NormSquared,
			loss: found.Loss, objective: found.Loss/m + gamma*found.NormSquared,
			gap: relativeGap(found.NormSquared/2+c*found.Loss, found.Lower),
		}
	}, nil
}

func (hingeLoss) miss(fitted, label float64) float64 {
	if (fitted > 0) == (label > 0) {
		return 0
	}
	return 1
}
