package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
)

// Mercer holds the eigenvalues and first eigenfunctions of the Gram matrix, and of another
// to compare with: the operator on so many Nodes or, without a truth, so many of the rows.
type Mercer struct {
	Gram, Other           []float64
	GramModes, OtherModes []Curve
	Nodes                 int
}

// Mercer returns the page of that name.
func (s *State) Mercer() (Mercer, Section) { return read[Mercer](s) }

func (Mercer) prepare(ctx context.Context, l *line) (reader[Mercer], error) {
	const shownModes, mostRows = 2, 1000
	part := Mercer{Gram: l.spectrum.Eigenvalues()}
	for j := range min(shownModes, l.spectrum.Rank()) {
		part.GramModes = append(part.GramModes, Curve{l.Along, l.modes.Mode(j)})
	}
	read := func(moment) Mercer { return part }

	other, missing := l.operator(ctx)
	if missing != nil {
		if l.data.Spec.Matrix || l.data.Rows() < 4*data.LeastRows {
			return read, missing
		}
		var err error
		if other, err = l.solve(ctx, l.data.Thinned(min(l.data.Rows()/4, mostRows))); err != nil {
			return nil, err
		}
	}
	points, probe, err := l.coarse(ctx, other)
	if err != nil {
		return nil, err
	}
	part.Other, part.Nodes = other.Eigenvalues(), other.Rows()
	for j, own := range part.GramModes {
		mode := probe.Mode(j)
		floats.Scale(math.Copysign(1, floats.Dot(mode, data.Pick(own.Y, points))), mode)
		part.OtherModes = append(part.OtherModes, Curve{data.Pick(own.X, points), mode})
	}
	return read, missing
}
