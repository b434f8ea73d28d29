package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// An Unknown holds what it takes to draw the unknown function of an inverse problem at any γ.
type Unknown struct {
	*fit.Unknown
	// Along is the part of the domain that is in the frame.
	Along Extent
	// Range holds 0, any truth, and the solution at the γ of greatest evidence. So it holds still while γ moves.
	Range Range
}

// unknown returns nil unless the path has one.
func (t Framing) unknown(ctx context.Context) (*Unknown, error) {
	unknown, err := fit.UnknownOf(ctx, t.Path)
	if unknown == nil || err != nil {
		return nil, err
	}
	gamma, err := unknown.Likeliest(ctx)
	if err != nil {
		return nil, err
	}
	likeliest, err := t.Path.Fit(ctx, gamma)
	if err != nil {
		return nil, err
	}
	values := slices.Concat([]float64{0}, unknown.Of(likeliest).Value, unknown.Truth)
	along := extentOf(t.Path.Problem().Data.T(), t.Frame.Zoom, t.Frame.PanX)
	return &Unknown{unknown, along, Range{floats.Min(values), floats.Max(values)}}, nil
}

// unknown returns nil for no viewport, and for one that is not of an inverse problem.
func (v *Viewport) unknown() *fit.Unknown {
	if v == nil || v.Unknown == nil {
		return nil
	}
	return v.Unknown.Unknown
}

// Solution returns the unknown function on show, and reports false unless the fit is of an inverse problem.
func (s *State) Solution() (fit.Solution, bool) {
	if s.Viewport.unknown() == nil {
		return fit.Solution{}, false
	}
	return s.Viewport.Unknown.Of(s.Fit), true
}

// Iterations is [fit.Iterations] for the path on show.
func (s *State) Iterations(gamma float64) (float64, bool) { return fit.Iterations(s.Path, gamma) }

// TrueErrors holds ‖f − truth‖/‖truth‖ along a path, and the least of it with its step.
type TrueErrors struct {
	Curve
	Least float64
	Best  fit.Step
}

// TrueErrors returns those of the solution. They are empty, and the least is NaN, until they are ready or unless the truth is known.
func (s *State) TrueErrors() TrueErrors {
	if u := s.Viewport.unknown(); u != nil && u.Truth != nil {
		if e := latestOn(s, s.settled() && !s.Scores.Pending, judging{s.Path, u}); e.X != nil {
			return e
		}
	}
	return TrueErrors{Least: math.NaN()}
}

type judging struct {
	path    fit.Path
	unknown *fit.Unknown
}

func (t judging) Run(ctx context.Context, _ jobs.Reporter) (_ TrueErrors, err error) {
	const refinements = 12 // on either side of the best γ of the grid
	gammas := t.path.Gammas()
	e := TrueErrors{Curve: Curve{gammas, make([]float64, len(gammas))}, Least: math.Inf(1)}
	try := func(gamma float64) float64 {
		f, failed := t.path.Fit(ctx, gamma)
		if err = cmp.Or(err, failed); err != nil {
			return math.NaN()
		}
		miss := t.unknown.Of(f).Error()
		if miss < e.Least {
			e.Least, e.Best = miss, f.Result().Step
		}
		return miss
	}
	for i, gamma := range slices.Backward(gammas) {
		e.Y[i] = try(gamma)
	}
	best := floats.MinIdx(e.Y)
	for _, gamma := range floats.LogSpan(make([]float64, 2*refinements), gammas[max(best-1, 0)], gammas[min(best+1, len(gammas)-1)]) {
		try(gamma)
	}
	return e, err
}

// Singular returns the right singular function of a mode (counted from 0), at the nodes of the unknown function,
// and the solution summed up to and including that mode.
func (m *Modes) Singular(j int) (function, partial []float64) {
	probe := m.Viewport.Unknown.Modes
	function = probe.Mode(j)
	floats.Scale(math.Sqrt(m.modal.spectrum.Eigenvalues()[j]), function)
	return function, probe.Partial(m.fit, j+1)
}
