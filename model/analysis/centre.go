package analysis

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/solver"
)

// This file holds an averager's shortcut for the linear kernel: the mean of a plane over some points is its value at their mean.

func meanPoint(x *mat.Dense) []float64 {
	rows, columns := x.Dims()
	mean := make([]float64, columns)
	for i := range rows {
		floats.AddScaled(mean, 1/float64(rows), x.RawRowView(i))
	}
	return mean
}

// moved returns the mean point of some columns, which are the averager's own but for the inputs of some settings.
func (a averager) moved(columns [][]float64, settings []setting) []float64 {
	point := slices.Clone(a.centre)
	for j, f := range a.rows.Design.Features {
		if slices.ContainsFunc(settings, func(s setting) bool { return s.input == f.Input }) {
			point[j] = meanPoint(data.Design{Features: []data.Feature{f}}.Encode(columns))[0]
		}
	}
	return point
}

// planeSlope is [averager.slope] by two points, which are a step either way.
func (a averager) planeSlope(columns [][]float64, input int, step, per float64, settings []setting) solver.Functional {
	values, settings := columns[input], append(slices.Clip(settings), setting{input: input})
	after, before, span := make([]float64, len(values)), make([]float64, len(values)), 0.0
	for i, value := range values {
		after[i], before[i] = value+step, value-step
		span += (after[i] - before[i]) / float64(len(values))
	}
	var points []float64
	for _, columns[input] = range [][]float64{after, before} {
		points = append(points, a.moved(columns, settings)...)
	}
	return solver.Functional{Points: mat.NewDense(2, len(a.centre), points), Weights: []float64{per / span, -per / span}}
}
