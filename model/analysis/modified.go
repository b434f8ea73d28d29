package analysis

import (
	"context"

	"regpath/model/internal/theory"
)

// Modified holds K(·, x₀) and K_γ(·, x₀), and the latter's value at x₀.
type Modified struct {
	Kernel, Modified Curve
	Own              float64
}

// Modified returns the page of that name.
func (s *State) Modified() (Modified, Section) { return read[Modified](s) }

func (Modified) prepare(ctx context.Context, l *line) (reader[Modified], error) {
	modes := theory.NewModes(l.spectrum, l.modes)
	return func(now moment) Modified {
		kernel, err := l.section(l.x, now.at)
		if err != nil {
			now.Absent = err.Error()
			return Modified{}
		}
		modified := modes.Modified(now.fit.Factors(), now.at, l.intercept())
		return Modified{Curve{l.Along, kernel}, Curve{l.Along, modified}, modified[now.at]}
	}, ctx.Err()
}
