package analysis

import (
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

// Solution returns the unknown function on show, and reports false unless the fit is of an inverse problem.
func (s *State) Solution() (fit.Solution, bool) {
	if s.Viewport.Unknown == nil {
		return fit.Solution{}, false
	}
	return s.Viewport.Unknown.Of(s.Fit), true
}

// Iterations returns the number of steps that γ stands for, and reports false unless the filter is an iteration.
func (s *State) Iterations(gamma float64) (float64, bool) {
	if spectrum := fit.SpectrumOf(s.Path); spectrum != nil {
		return spectrum.Iterations(gamma)
	}
	return 0, false
}

// TrueErrors holds ‖f − truth‖/‖truth‖ along a path, and the least of it with its γ.
type TrueErrors struct {
	Curve
	Least, BestGamma float64
}

// TrueErrors returns those of the solution. They are empty until they are ready, or unless the truth is known.
func (s *State) TrueErrors() TrueErrors {
	if u := s.Viewport.Unknown; u == nil || u.Truth == nil {
		return TrueErrors{}
	}
	return latestOn(s, s.settled() && !s.Scores.Pending, judging{s.Path, s.Viewport.Unknown.Unknown})
}

type judging struct {
	path    fit.Path
	unknown *fit.Unknown
}

func (t judging) Run(ctx context.Context, _ jobs.Reporter) (_ TrueErrors, err error) {
	const refinements = 12 // on either side of the best γ of the grid
	gammas := t.path.Gammas()
	e := TrueErrors{Curve: Curve{gammas, make([]float64, len(gammas))}, Least: math.Inf(1)}
	try := func(gamma float64) (miss float64) {
		if err == nil {
			miss, err = t.unknown.ErrorAt(ctx, t.path, gamma)
		}
		if miss < e.Least {
			e.Least, e.BestGamma = miss, gamma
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
