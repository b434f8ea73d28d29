// Package analysis holds what can be worked out about a fit: one typed computation a file.
//
// Each is a method of [State]. Calling it returns what is ready, and while the
// exploration is planning also asks for the rest. So a view gets the analyses
// that it draws, and nothing here knows which view is open.
package analysis

import (
	"context"
	"slices"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// A Scene is all that a picture needs which does not depend on γ.
type Scene struct {
	Path *fit.Path
	// Scores is nil while a path that is not spectral is being scored.
	Scores *fit.Scores
	// Viewport is nil for a command, which draws nothing.
	Viewport *Viewport
}

// Quick reports whether the picture at γ takes no job.
func (sc Scene) Quick(gamma float64) bool {
	return sc.Path.Spectrum != nil || slices.Contains(sc.ready(), gamma)
}

// ready returns the values of γ at which a recursion has its pictures worked out ahead.
func (sc Scene) ready() []float64 {
	if sc.Path.Recursion == nil || sc.Scores == nil {
		return nil
	}
	return append(slices.Clip(sc.Path.Gammas), sc.Scores.Pick.Gamma, sc.Scores.Open.Gamma)
}

// A Shot is a scene at one γ.
type Shot struct {
	Scene
	Solved *fit.Fit
	// Drawn is the fit at the points of the viewport.
	Drawn Drawn
}

// A State is a shot and what has been worked out about it. It belongs to the exploration's goroutine.
type State struct {
	Shot
	// Fit has all the errors that are known so far.
	fit.Fit
	Asked Asked
	// Stale is whether any of it answers earlier settings.
	Stale bool

	desk    *Desk
	details *fit.Details
	// judged is whether a view shows the correlation of the residuals.
	judged bool
}

// Asked is what the settings say beyond the request that a path answers.
type Asked struct {
	fit.Rule
	// Width and Gamma are whether they were given.
	Width, Gamma bool
	// Share is how far along the picture x₀ lies, from 0 to 1.
	Share float64
}

// State returns the shot's state. With no desk, that has only what needs no job.
func (shot Shot) State(desk *Desk) *State {
	s := &State{Shot: shot, Fit: *shot.Solved, desk: desk}
	known, _ := shot.Scores.At(s.Gamma)
	s.Learn(known)
	return s
}

// Chosen reports whether γ is a selector's pick.
func (s *State) Chosen() bool {
	return !s.Asked.Gamma && s.Scores != nil && s.Scores.Picked && s.Gamma == s.Scores.Pick.Gamma
}

// A Solving asks for a path's fit at one γ.
type Solving struct {
	Path  *fit.Path
	Gamma float64
}

// Run solves.
func (t Solving) Run(ctx context.Context, report jobs.Reporter) (*fit.Fit, error) {
	if !t.Path.Method.Spectral() {
		report.On(fit.Training)(0)
	}
	f, err := t.Path.Fit(ctx, t.Gamma)
	return &f, err
}

// Drawn is a fit's values at some points, and their deviations or nil.
type Drawn = fit.Values

// A Drawing asks for a fit at the points of a viewport.
type Drawing struct {
	Viewport *Viewport
	Fit      *fit.Fit
}

// Run evaluates the fit.
func (t Drawing) Run(ctx context.Context, _ jobs.Reporter) (Drawn, error) {
	values, err := t.Viewport.read(ctx, *t.Fit)
	if err != nil {
		return Drawn{}, err
	}
	return values[0], nil
}
