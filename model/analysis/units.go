package analysis

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// Units holds the objective with 0, 1, 2, … greedy units on so many Rows, and its Minimum.
type Units struct {
	Objectives []float64
	Minimum    float64
	Rows       int
}

// Units returns the page of that name.
func (s *State) Units() (Units, Section) { return read[Units](s) }

// prepare leaves slow work for each γ, since the greedy choice depends on it.
func (Units) prepare(ctx context.Context, l *line) (reader[Units], error) {
	const mostRows, leastUnits, mostUnits = 1000, 20, 150
	d, whole := l.data, l.spectrum
	var err error
	if d.Rows() > mostRows && !d.Spec.Matrix {
		d = d.Thinned(mostRows)
		if whole, err = l.solve(ctx, d); err != nil {
			return nil, err
		}
	}
	n := min(max(int(2*l.scores.Pick.DF), leastUnits), mostUnits)
	greedy, err := fit.Request{Machine: l.path.Request().Machine, Problem: l.path.Problem().On(d), Method: fit.MethodOf(fit.Loss{}, fit.Penalty{}, n, solver.Filter{})}.Run(ctx, nil)
	if err != nil {
		return nil, err
	}
	tikhonov := whole.Filtered(solver.Filter{})
	return func(now moment) Units {
		chosen := latest(now.state, choosing{greedy, tikhonov, now.fit.Gamma})
		now.Absent = chosen.absent
		return chosen.Units
	}, nil
}

// A choosing asks for the greedy units at one γ.
type choosing struct {
	greedy   fit.Path
	tikhonov *solver.Spectrum
	gamma    float64
}

type chosen struct {
	Units
	absent string
}

func (t choosing) Run(ctx context.Context, _ jobs.Reporter) (chosen, error) {
	f, err := t.greedy.Fit(ctx, t.gamma)
	if err != nil {
		return chosen{absent: err.Error()}, ctx.Err()
	}
	y := t.greedy.Problem().Data.Response.Values
	none := stat.PopVariance(y, nil)
	if t.greedy.Problem().NoIntercept {
		none = floats.Dot(y, y) / float64(len(y))
	}
	return chosen{Units: Units{append([]float64{none}, f.(fit.Sparse).Network().Trace...), fitAt(t.tikhonov, t.gamma).Objective, len(y)}}, nil
}
