package tune

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// An objective returns its value at a point, and sets its gradient unless that is nil. An error ends the search only if it is the context's.
type objective func(at, gradient []float64) (float64, error)

// A descended point is the best that a descent saw. Its value is +Inf if the objective had none anywhere.
type descended struct {
	at    []float64
	value float64
}

// minimize takes L-BFGS steps from a start, until they gain next to nothing or so many evaluations are spent.
// It drives the line search itself, since optimize.Minimize would run that and f on goroutines where nobody can recover a panic.
func minimize(ctx context.Context, f objective, start []float64, evaluations int) descended {
	const negligible = 0.05 // of the evidence's score, in which 2 is a factor of e in the likelihood
	best := descended{start, math.Inf(1)}
	at := &optimize.Location{X: slices.Clone(start), Gradient: make([]float64, len(start))}
	evaluate := func() {
		evaluations--
		gradient := at.Gradient
		if evaluations <= 0 { // no step will follow
			gradient = nil
		}
		var err error
		at.F, err = f(at.X, gradient)
		if err != nil { // a wall that slopes back to the best point
			at.F = best.value
			for i := range at.X {
				away := at.X[i] - best.at[i]
				at.F, at.Gradient[i] = at.F+100*away*away, 200*away
			}
		} else if at.F < best.value {
			best = descended{slices.Clone(at.X), at.F}
		}
	}
	evaluate()
	if slope := floats.Norm(at.Gradient, 2); !(slope > 0) || math.IsInf(slope, 0) || math.IsInf(best.value, 0) {
		return best
	}
	converger := optimize.FunctionConverge{Absolute: negligible, Iterations: 3}
	converger.Init(len(start))
	converger.Converged(at)
	search := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: 30}, Linesearcher: &optimize.MoreThuente{CurvatureFactor: 0.9}}
	for next, err := search.Init(at); err == nil && evaluations > 0 && ctx.Err() == nil; next, err = search.Iterate(at) {
		if next != optimize.MajorIteration {
			evaluate()
		} else if converger.Converged(at) != optimize.NotTerminated {
			break
		}
	}
	return best
}
