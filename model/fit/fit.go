package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Fit is a path at one γ.
type Fit interface {
	Result() Result
	// Rows makes a pass over every row, and fills in those of a step's errors that are still NaN.
	Rows(context.Context, *Step, jobs.Reporter) (Rows, error)
	// Sample returns the values at the data's sample of rows, in time that does not grow with the rest.
	// It has NaN for those left out, if they take a solve.
	Sample() Rows
	// Predictors returns the fit to each response as plain data.
	Predictors(context.Context) ([]*solver.Predictor, error)
}

// A Result is what can be said of a fit without its rows.
type Result struct {
	Step
	// Link says what the fit's sum stands for.
	Link Link
	// Delta is the residual beyond which a row is discounted, or 0. Discounted lists those rows of the problem.
	Delta      float64
	Discounted []int
	// Dispersion is how many times as much as the loss expects the responses vary, or 0.
	Dispersion float64
	// Approximate is whether a capped rank, or at this γ rounding, may have moved it. Unconverged is whether the solve stopped short.
	Approximate, Unconverged bool
	// Warnings say so.
	Warnings []datasets.Note
}

// Reach returns the size of residual beyond which a row is a gross outlier: about four deviations under a loss with a δ, and otherwise none.
func (r Result) Reach() float64 { return cmp.Or(3*r.Delta, math.MaxFloat64) }

// Rows is a fit row by row. What does not apply is NaN. The fitted value of several classes is the index of one.
type Rows struct {
	solver.Rows
	// Sums holds what the first of the fit's predictors gives.
	Sums []float64
	// Predicted holds what the fit gives for a row that is left out, in the response's units, and Deviance the deviance residual of that:
	// the root of its loss, with the sign of its residual.
	Predicted, Deviance []float64
	// Classes holds the fit to each of several classes, and ClassesLeftOut the same for a row that is left out.
	Classes, ClassesLeftOut [][]float64
}

// squareRows completes the rows of a response under the square loss.
func squareRows(rows solver.Rows, response []float64) Rows {
	predicted := floats.SubTo(make([]float64, len(response)), response, rows.LOOResidual)
	return Rows{Rows: rows, Sums: rows.Fitted, Predicted: predicted, Deviance: rows.LOOResidual}
}

func unknown(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func one(p *solver.Predictor, err error) ([]*solver.Predictor, error) {
	return []*solver.Predictor{p}, err
}
