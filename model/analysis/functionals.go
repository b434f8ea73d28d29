package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/fit"
	"regpath/solver"
)

// This file evaluates an averager's functionals, within the machine's memory and budget.

// A probe gives some functionals of a fit, and their deviations or NaN. It is quick.
type probe func(fit.Fit) (mean, sd []float64)

// turn waits until the budget allows the fit to be evaluated at so many points.
func (a averager) turn(ctx context.Context, points int) (leave func(), err error) {
	if _, linear := a.path.(fit.Linear); !linear { // whose readings take their own turns
		return func() {}, nil
	}
	return a.path.Request().Machine.AdmitPoints(ctx, a.rows, points, max(a.path.Traits().Rank, 1))
}

// values returns the fit's sum at sets of rows, each given by its columns, with a column of its own for each γ.
// A path that is not linear has only the averager's γ.
func (a averager) values(ctx context.Context, gammas []float64, sets ...[][]float64) ([]float64, error) {
	columns := make([][]float64, len(a.rows.Inputs))
	for _, set := range sets {
		for k := range columns {
			columns[k] = append(columns[k], set[k]...)
		}
	}
	leave, err := a.turn(ctx, len(columns[0]))
	if err != nil {
		return nil, err
	}
	defer leave()
	all := make([]float64, 0, len(columns[0])*len(gammas))
	for x := range a.rows.Design.Batches(columns) {
		values, err := a.sums(ctx, x, gammas)
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	return all, nil
}

func (a averager) sums(ctx context.Context, x *mat.Dense, gammas []float64) ([]float64, error) {
	linear, ok := a.path.(fit.Linear)
	if !ok {
		values, err := fit.ValuesAt(ctx, a.path, a.own, solver.Reading{Points: x})
		return values.Mean, err
	}
	sums, err := linear.Sums(ctx, x, gammas)
	if err != nil {
		return nil, err
	}
	return sums.RawMatrix().Data, nil
}

// probe prepares n functionals, each of about as many points as the averager has rows.
func (a averager) probe(ctx context.Context, n int, functional func(i int) solver.Functional) (probe, error) {
	linear, ok := a.path.(fit.Linear)
	if !ok {
		return a.ownProbe(ctx, n, functional)
	}
	points := n
	if len(a.rows.Inputs) > 1 {
		points *= a.rows.Rows()
	}
	leave, err := a.turn(ctx, points)
	if err != nil {
		return nil, err
	}
	defer leave()
	read, err := linear.Functionals(ctx, n, functional)
	return func(f fit.Fit) (mean, sd []float64) {
		values := read(f)
		return values.Mean, values.SD
	}, err
}

// ownProbe evaluates functionals of the averager's own fit, many at a time. Only that of a single point has a deviation.
func (a averager) ownProbe(ctx context.Context, n int, functional func(i int) solver.Functional) (probe, error) {
	const batchEntries = 1 << 20
	var mean, sd, points []float64
	var weights [][]float64
	features := len(a.rows.Design.Features)
	for i := range n {
		next := functional(i)
		points, weights = append(points, next.Points.RawMatrix().Data...), append(weights, next.Weights)
		if len(points) < batchEntries && i < n-1 {
			continue
		}
		v, err := fit.ValuesAt(ctx, a.path, a.own, solver.Reading{Points: mat.NewDense(len(points)/features, features, points)})
		if err != nil {
			return nil, err
		}
		first := 0
		for _, w := range weights {
			deviation := math.NaN()
			if len(w) == 1 && v.SD != nil {
				deviation = v.SD[first]
			}
			mean, sd = append(mean, floats.Dot(w, v.Mean[first:first+len(w)])), append(sd, deviation)
			first += len(w)
		}
		points, weights = points[:0], nil
	}
	return func(fit.Fit) (_, _ []float64) { return slices.Clone(mean), slices.Clone(sd) }, nil
}
