package tune

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// An objective returns its value at a point, and sets its gradient. An error ends the search only if it is the context's.
type objective func(at, gradient []float64) (float64, error)

// A descended point is the best that a descent saw. Its value is +Inf if the objective had none anywhere.
type descended struct {
	at    []float64
	value float64
}

// minimize takes L-BFGS steps from a start, until they gain next to nothing or so many evaluations are spent.
func minimize(ctx context.Context, f objective, start []float64, evaluations int) descended {
	const negligible = 0.05 // of the evidence's score, in which 2 is a factor of e in the likelihood
	best := descended{start, math.Inf(1)}
	var last descended
	gradient := make([]float64, len(start))
	visit := func(at []float64) {
		if slices.Equal(at, last.at) {
			return
		}
		value, err := f(at, gradient)
		if last = (descended{slices.Clone(at), value}); err == nil && value < best.value {
			best = last
		}
		if err != nil { // a wall that slopes back to the best point
			last.value = best.value
			for i := range gradient {
				away := at[i] - best.at[i]
				last.value, gradient[i] = last.value+100*away*away, 200*away
			}
		}
	}
	problem := optimize.Problem{
		Func: func(at []float64) float64 { visit(at); return last.value },
		Grad: func(dst, at []float64) { visit(at); copy(dst, gradient) },
		Status: func() (optimize.Status, error) {
			if last.at != nil && math.IsInf(best.value, 1) {
				return optimize.Failure, errors.New("there is no start")
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}
	settings := &optimize.Settings{FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Absolute: negligible, Iterations: 3}}
	// However it ends, the best point so far is the answer.
	_, _ = optimize.Minimize(problem, start, settings, &optimize.LBFGS{Store: 30, Linesearcher: &optimize.MoreThuente{CurvatureFactor: 0.9}})
	return best
}
