package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// Limit holds the Norm of f⁺ and the Gap ‖f − f⁺‖_K. Gaps and Norms follow the fit over γ, to well below the Least eigenvalue.
type Limit struct {
	Gaps, Norms      Curve
	Norm, Gap, Least float64
}

// Limit returns the page of that name.
func (s *State) Limit() (Limit, Section) { return read[Limit](s) }

func (Limit) prepare(_ context.Context, l *line) (reader[Limit], error) {
	const gammas, beyond = 160, 1e-4
	pseudo := fitAt(l.spectrum, 0)
	limit, part := theory.NewLimit(l.spectrum, pseudo), Limit{}
	if math.IsNaN(limit.Least) {
		return nil, errConstant
	}
	part.Norm, part.Least = pseudo.Norm, limit.Least
	least := limit.Least
	if l.filter == solver.WeightPenalty() {
		least *= least * float64(l.data.Rows())
	}
	part.Gaps.X = floats.LogSpan(make([]float64, gammas), max(beyond*least, 1e-300), slices.Max(l.path.Gammas()))
	part.Norms.X = part.Gaps.X
	for _, gamma := range part.Gaps.X {
		gap, norm := limit.Measure(fitAt(l.spectrum, gamma).Factors())
		part.Gaps.Y, part.Norms.Y = append(part.Gaps.Y, gap), append(part.Norms.Y, norm)
	}
	return func(now moment) Limit {
		part := part
		part.Gap, _ = limit.Measure(now.fit.Factors())
		return part
	}, nil
}
