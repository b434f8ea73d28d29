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
	Path   fit.Path
	Scores *fit.Scores
	// Viewport is nil for a command, which draws nothing.
	Viewport *Viewport
}

// Quick reports whether the picture at γ takes no job.
func (sc Scene) Quick(gamma float64) bool {
	return sc.Path.Traits().Cost == fit.Instant || slices.Contains(sc.ready(), gamma)
}

// ready returns the values of γ whose pictures are worked out ahead, since one pass or one walk serves them all.
func (sc Scene) ready() []float64 {
	if cost := sc.Path.Traits().Cost; cost != fit.OnePass && cost != fit.Walked || sc.Scores == nil {
		return nil
	}
	return append(slices.Clip(sc.Path.Gammas()), sc.Scores.Pick.Gamma, sc.Scores.Open.Gamma)
}

// A Snapshot is a scene at one γ.
type Snapshot struct {
	Scene
	Fit fit.Fit
	// Drawn is the fit at the points of the viewport.
	Drawn fit.Values
}

// snapshot solves and draws a scene at γ.
func (sc Scene) snapshot(ctx context.Context, gamma float64) (shot Snapshot, err error) {
	shot.Scene = sc
	if shot.Fit, err = sc.Path.Fit(ctx, gamma); err == nil && sc.Viewport != nil {
		shot.Drawn, err = Drawing{sc.Viewport, shot.Fit}.Run(ctx, nil)
	}
	return shot, err
}

// A State is a snapshot and what has been worked out about it. It belongs to the exploration's goroutine.
type State struct {
	Snapshot
	// Request is what the path answers, and Result has all the errors that are known so far.
	fit.Request
	fit.Result
	Traits fit.Traits
	Asked  Asked
	// Stale is whether any of it answers earlier settings.
	Stale bool

	cache *Cache
	board *jobs.Board
	// whole is the state of which this is one class, or nil.
	whole   *State
	details *fit.Details
	// judged is whether a view shows the correlation of the residuals.
	judged bool
}

// Asked is what the settings say beyond the request that a path answers.
type Asked struct {
	fit.Rule
	// Width and Gamma are whether they were given.
	Width, Gamma bool
	// Learned is whether a learning chose the kernel, which counts copies of a row once.
	Learned bool
	// Optimism is how many times the squared error on new rows is expected to exceed that on those which the learning saw.
	// It is 0 unless this is a forecast just as it was learned. Once a dial has moved the kernel counts as given, as it would on the command line.
	Optimism float64
	// Share is how far along the picture x₀ lies, from 0 to 1.
	Share float64
	// Class names the one of several that is studied. The first stands in for a name that is none of theirs.
	Class string
}

// State returns the state of the fit that is explored.
func (c *Cache) State(shot Snapshot, asked Asked) *State { return c.stateOn(&c.ofScene, shot, asked) }

// Pinned returns the state of the fit that it is compared with.
func (c *Cache) Pinned(shot Snapshot) *State { return c.stateOn(&c.ofPin, shot, Asked{Gamma: true}) }

func (c *Cache) stateOn(board *jobs.Board, shot Snapshot, asked Asked) *State {
	s := &State{Snapshot: shot, Request: shot.Path.Request(), Result: shot.Fit.Result(), Traits: shot.Path.Traits(), Asked: asked, cache: c, board: board}
	known, _ := shot.Scores.At(s.Gamma)
	s.FillMissing(known)
	return s
}

// Chosen reports whether γ is a selector's pick.
func (s *State) Chosen() bool {
	return !s.Asked.Gamma && s.Scores.Picked && s.Gamma == s.Scores.Pick.Gamma
}

// A Solving asks for a path's fit at one γ.
type Solving struct {
	Path  fit.Path
	Gamma float64
}

// Run solves.
func (t Solving) Run(ctx context.Context, report jobs.Reporter) (fit.Fit, error) {
	if t.Path.Traits().Cost == fit.OneSolve {
		report.On(fit.Training)(0)
	}
	return t.Path.Fit(ctx, t.Gamma)
}

// A Drawing asks for a fit at the points of a viewport.
type Drawing struct {
	Viewport *Viewport
	Fit      fit.Fit
}

// Run evaluates the fit.
func (t Drawing) Run(ctx context.Context, _ jobs.Reporter) (fit.Values, error) {
	values, err := t.Viewport.read(ctx, t.Fit)
	if err != nil {
		return fit.Values{}, err
	}
	return values[0], nil
}
