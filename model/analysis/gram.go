package analysis

import (
	"cmp"
	"context"
	"slices"

	"regpath/model/data"
	"regpath/model/internal/theory"
)

// Gram holds K(uᵢ, uⱼ) and ‖K_uᵢ − K_uⱼ‖ row by row, for so many Rows in their order along the input.
// FromAt is ‖K_x − K_x₀‖.
type Gram struct {
	Rows              int
	Matrix, Distances []float64
	FromAt            Curve
}

// Gram returns the page of that name.
func (s *State) Gram() (Gram, Section) { return read[Gram](s) }

func (Gram) prepare(_ context.Context, l *line) (reader[Gram], error) {
	const mostRows = 64
	rows, along := data.Spread(l.data.Rows(), mostRows), l.Extents[0].Input.Values
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(along[a], along[b]) })
	n, points := len(rows), data.PickRows(l.data.Design.X, rows)

	part := Gram{Rows: n}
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
	if err != nil {
		return nil, err
	}
	return func(now moment) Gram {
		part := part
		if distances, err := l.section(l.x, now.at); err == nil {
			for i, k := range distances {
				distances[i] = theory.KernelDistance(diagonal[i], diagonal[now.at], k)
			}
			part.FromAt = Curve{l.Along, distances}
		}
		return part
	}, nil
}
