package solver

import (
	"context"
	"math"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
)

// Objective is a function to minimize that is not a filter of a [Spectrum], and so
// needs a [Trainer]. Objectives can be compared with ==.
type Objective interface {
	// String names the objective.
	String() string
	validate() error
	// prepare gives a trainer the response, the range of γ, and whatever serves every γ.
	prepare(ctx context.Context, t *Trainer, p Problem, progress stage) error
	// start returns a walk over a sample, whose own storage takes no more than the
	// given number of words. warm may be nil.
	start(ctx context.Context, t *Trainer, k *kmatrix.Reader, s design.Sample, words int, warm *Network) (walk, error)
	// miss returns the error of a prediction, in working units.
	miss(fitted, response float64) float64
}

// A walk solves at one γ after another, each from the solution before. On a part of
// the rows it holds mγ, the weight of the penalty against the sum of the losses.
type walk func(gamma float64) trained

// trained is a solution in working units.
type trained struct {
	weights, fitted []float64 // by row, held out or not
	intercept       float64
	normSquared     float64
	loss            float64 // summed over the sample
	objective       float64
	gap             float64
	trace           []float64
}

// acceptedGap is the greatest gap that counts as converged. The methods aim lower.
const acceptedGap = 1e-5

func (s trained) converged() bool { return s.gap <= acceptedGap }

// relativeGap returns how far a lower bound is below a value, as a share of the value.
func relativeGap(value, lower float64) float64 {
	if value == 0 {
		return 0
	}
	return math.Abs(1 - lower/value)
}
