package analysis

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// Evaluation holds the Reach ‖f‖√K(x, x), which no function of the fit's norm passes, about the intercept Level.
type Evaluation struct {
	Reach Curve
	Level float64
	// Value is |f(x₀)| without the intercept, and Bound the reach there.
	Value, Bound float64
	// Spikes stand at x₀, each narrower than the last, and have the Size of f: its root mean square along the line.
	Spikes []Curve
	Size   float64
}

// Evaluation returns the page of that name.
func (s *State) Evaluation() (Evaluation, Section) { return read[Evaluation](s) }

func (Evaluation) prepare(ctx context.Context, l *line) (reader[Evaluation], error) {
	first, span := l.Along[0], l.Along[len(l.Along)-1]-l.Along[0]
	if !(span > 0) {
		return nil, errors.New("the input takes one value, which leaves no room for a spike")
	}
	roots, err := l.diagonal()
	if err != nil {
		return nil, err
	}
	for i, k := range roots {
		roots[i] = math.Sqrt(max(k, 0))
	}
	levelOf := l.tabulated(ctx, func(fit *solver.Fit) float64 {
		e, _ := fit.Expansion(context.WithoutCancel(ctx)) // the reader outlives the job
		return e.Intercept
	})
	return func(now moment) Evaluation {
		level, reach := levelOf(now.fit), floats.ScaleTo(make([]float64, len(roots)), now.fit.Norm, roots)
		flat := make([]float64, len(roots))
		floats.AddConst(level, flat)
		part := Evaluation{
			Reach: Curve{l.Along, reach}, Level: level, Value: math.Abs(now.Fit.Y[now.at] - level), Bound: reach[now.at],
			Size: theory.Distance(now.Fit.Y, flat),
		}
		for _, half := range [...]float64{1.0 / 4, 1.0 / 16, 1.0 / 64} {
			peak := part.Size * theory.SpikePeak((now.At-first)/span, half)
			part.Spikes = append(part.Spikes, Curve{[]float64{now.At - half*span, now.At, now.At + half*span}, []float64{level, level + peak, level}})
		}
		return part
	}, ctx.Err()
}
