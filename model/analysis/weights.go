package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/internal/theory"
	"regpath/solver"
)

const (
	drawnUnits = 60
	unitPoints = 21
)

// Weights holds some of the units cᵢK(·, uᵢ), and Σ|cᵢ| now and, if the modes hold there, along the path.
// The sums are estimated from so many Rows, unless that is all of them.
type Weights struct {
	Units []Curve
	Sum   float64
	Sums  Curve
	Rows  int
}

// Weights returns the page of that name.
func (s *State) Weights() (Weights, Section) { return read[Weights](s) }

func (Weights) prepare(ctx context.Context, l *line) (reader[Weights], error) {
	rows, sample := l.data.Sample()
	probe, err := l.spectrum.Probe(ctx, sample.Design.X)
	if err != nil {
		return nil, err
	}
	modes, m := theory.NewModes(l.spectrum, probe), float64(l.data.Rows())
	// Tikhonov's weights solve (K + mγI)c + b = v, so each is its row's weighted residual over mγ.
	weightsOf := func(fit *solver.Fit) []float64 {
		if l.filter != (solver.Filter{}) || fit.Gamma == 0 {
			return modes.Weights(l.spectrum, fit.Factors())
		}
		weights := fit.RowsAt(rows).Residual
		for i := range weights {
			weights[i] *= sample.Weight(i) / (m * fit.Gamma)
		}
		return weights
	}
	total := func(weights []float64) float64 { return floats.Norm(weights, 1) * m / float64(len(weights)) }
	var sums Curve
	if l.weight == 0 {
		sums = l.alongPath(ctx, func(fit *solver.Fit) float64 { return total(weightsOf(fit)) })
	}

	drawn := evenly(len(rows), drawnUnits)
	shapes := make([]Curve, len(drawn))
	for k, i := range drawn {
		unit, err := l.unit(l.x, rows[i])
		if err != nil {
			return nil, err
		}
		shapes[k] = outline(Curve{l.Along, unit})
	}
	return func(now moment) Weights {
		weights := weightsOf(now.fit)
		part := Weights{Sum: total(weights), Sums: sums, Rows: len(weights)}
		for k, shape := range shapes {
			part.Units = append(part.Units, Curve{shape.X, floats.ScaleTo(make([]float64, len(shape.Y)), weights[drawn[k]], shape.Y)})
		}
		return part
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
		last = i
		if first < 0 {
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
	return Curve{data.Pick(unit.X[first:], points), data.Pick(unit.Y[first:], points)}
}
