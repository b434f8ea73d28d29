package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// This file holds the pages that evaluate the kernel.

const (
	gramRows   = 64
	drawnUnits = 60
	unitPoints = 21
)

// unit returns K(x, u) at each row x of points, where u is a row of the data.
func (l *lesson) unit(points *mat.Dense, row int) ([]float64, error) {
	if l.Data.matrix {
		return mat.Col(nil, row, points), nil
	}
	return l.between(points, l.Data.design.x.RawRowView(row))
}

// section returns K(x, x₀) at each row x of points, where x₀ is a point of the line.
func (l *lesson) section(points *mat.Dense, at int) ([]float64, error) {
	if l.Data.matrix {
		row, _ := l.Data.Index(int(l.line.along[at]))
		return l.unit(points, row)
	}
	return l.between(points, l.line.x.RawRowView(at))
}

func (l *lesson) between(points *mat.Dense, centre []float64) ([]float64, error) {
	gram, err := solver.Gram(l.kernel, points, mat.NewDense(1, len(centre), centre))
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, gram), nil
}

// diagonal returns K(x, x) at each point of the line.
func (l *lesson) diagonal() ([]float64, error) {
	diagonal := make([]float64, len(l.line.along))
	for i := range diagonal {
		own, err := l.section(pickRows(l.line.x, []int{i}), i)
		if err != nil {
			return nil, err
		}
		diagonal[i] = own[0]
	}
	return diagonal, nil
}

func (l *lesson) modified(context.Context) (reader, error) {
	modes := theory.NewModes(l.Spectrum, l.line.probe)
	return func(st *Study, fit *solver.Fit, at int) {
		kernel, err := l.section(l.line.x, at)
		if err != nil {
			st.Absent = err.Error()
			return
		}
		modified := modes.Modified(fit.Factors(), at, l.intercept())
		st.Modified.Kernel, st.Modified.Modified, st.Modified.Own = Curve{l.line.along, kernel}, Curve{l.line.along, modified}, modified[at]
	}, nil
}

func (l *lesson) gram(context.Context) (reader, error) {
	rows, along := spreadRows(l.Data.Rows(), gramRows), l.line.extents[0].Input.Values
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(along[a], along[b]) })
	n, points := len(rows), pickRows(l.Data.design.x, rows)

	part := Study{}.Gram
	part.Rows = n
	for _, row := range rows {
		unit, err := l.unit(points, row)
		if err != nil {
			return nil, err
		}
		part.Matrix = append(part.Matrix, unit...)
	}
	for cell, k := range part.Matrix {
		part.Distances = append(part.Distances, theory.KernelDistance(part.Matrix[cell/n*(n+1)], part.Matrix[cell%n*(n+1)], k))
	}
	diagonal, err := l.diagonal()
	return func(st *Study, _ *solver.Fit, at int) {
		st.Gram = part
		if distances, err := l.section(l.line.x, at); err == nil {
			for i, k := range distances {
				distances[i] = theory.KernelDistance(diagonal[i], diagonal[at], k)
			}
			st.Gram.FromAt = Curve{l.line.along, distances}
		}
	}, err
}

func (l *lesson) weights(ctx context.Context) (reader, error) {
	probe, err := l.Spectrum.Probe(ctx, l.sample.design.x)
	if err != nil {
		return nil, err
	}
	modes, m := theory.NewModes(l.Spectrum, probe), float64(l.Data.Rows())
	// Tikhonov's weights solve (K + mγI)c + b = v, so each is its row's residual over mγ.
	weightsOf := func(fit *solver.Fit) []float64 {
		if l.Filter != (solver.Filter{}) || fit.Gamma == 0 {
			return modes.Weights(l.Spectrum, fit.Factors())
		}
		weights := fit.RowsAt(l.sampled).Residual
		floats.Scale(1/(m*fit.Gamma), weights)
		return weights
	}
	total := func(weights []float64) float64 { return floats.Norm(weights, 1) * m / float64(len(weights)) }
	sums := l.alongPath(ctx, func(fit *solver.Fit) float64 { return total(weightsOf(fit)) })

	drawn := evenly(len(l.sampled), drawnUnits)
	shapes := make([]Curve, len(drawn))
	for k, i := range drawn {
		unit, err := l.unit(l.line.x, l.sampled[i])
		if err != nil {
			return nil, err
		}
		shapes[k] = outline(Curve{l.line.along, unit})
	}
	return func(st *Study, fit *solver.Fit, _ int) {
		weights, part := weightsOf(fit), &st.Weights
		part.Sum, part.Sums, part.Rows = total(weights), sums, len(weights)
		for k, shape := range shapes {
			part.Units = append(part.Units, Curve{shape.X, floats.ScaleTo(make([]float64, len(shape.Y)), weights[drawn[k]], shape.Y)})
		}
	}, nil
}

// outline returns a unit where it can be seen, at a few points: more, the more often it turns.
func outline(unit Curve) Curve {
	faint := floats.Norm(unit.Y, math.Inf(1)) / 100
	first, last, turns := -1, 0, 0
	for i, y := range unit.Y {
		if math.Abs(y) < faint {
			continue
		}
		if last = i; first < 0 {
			first = i
		}
		if 0 < i && i < len(unit.Y)-1 && (y-unit.Y[i-1])*(unit.Y[i+1]-y) < 0 {
			turns++
		}
	}
	first, last = max(first-1, 0), min(last+1, len(unit.Y)-1)
	points := append(evenly(last-first+1, min(unitPoints*max(turns, 1), coarsePoints)), min(max(floats.MaxIdx(unit.Y), first), last)-first)
	slices.Sort(points)
	points = slices.Compact(points)
	return Curve{pick(unit.X[first:], points), pick(unit.Y[first:], points)}
}
