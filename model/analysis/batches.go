package analysis

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// This file keeps the work of an averager within the machine's memory and budget.

// turn waits until the budget allows the fit to be evaluated at so many points.
func (a averager) turn(ctx context.Context, points int) (leave func(), err error) {
	return a.path.Machine.AdmitPoints(ctx, a.rows, points, a.path.Modes.Rank())
}

// valuesInTurns returns the fit at rows, given by their columns, without holding the features of them all.
func (a averager) valuesInTurns(ctx context.Context, columns [][]float64, gammas []float64) (*mat.Dense, error) {
	rows := len(columns[0])
	all := make([]float64, 0, rows*len(gammas))
	leave, err := a.turn(ctx, rows)
	if err != nil {
		return nil, err
	}
	defer leave()
	for x := range a.rows.Design.Batches(columns) {
		values, err := a.path.Sums(ctx, x, gammas)
		if err != nil {
			return nil, err
		}
		all = append(all, values.RawMatrix().Data...)
	}
	return mat.NewDense(rows, len(gammas), all), nil
}

// probeInTurn prepares n functionals, each of about as many points as the averager has rows.
func (a averager) probeInTurn(ctx context.Context, n int, functional func(i int) solver.Functional) (*solver.Probe, error) {
	points := n
	if len(a.rows.Inputs) > 1 {
		points *= a.rows.Rows()
	}
	leave, err := a.turn(ctx, points)
	if err != nil {
		return nil, err
	}
	defer leave()
	return a.path.Modes.ProbeFunctionals(ctx, n, functional)
}
