package model

import (
	"slices"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// This file holds what a screen adds to the plan: it is shown something at once, and the best that there is so far.

// quickRows is the most rows that need no preview.
const quickRows = 500

// A State is the picture of an [Exploration] at one moment. It costs
// nothing in the number of rows, and belongs to the exploration's goroutine.
type State struct {
	*analysis.State
	// Settings were the latest when the state was made. It is of other data, or of another fit, only while it is stale.
	Settings Settings
	// Pinned is the fit to compare with, or nil.
	Pinned *analysis.State
	// Neighbours are the series that are drawn with it, if it is one of a stack.
	Neighbours Neighbours
}

// Notes say what was learned, and warn of an approximation, a doubtful γ or a weak fit.
func (s *State) Notes() []datasets.Note {
	return slices.Concat(s.Settings.LearnedNotes(), s.State.Notes())
}

// NewError returns the squared error to expect on new rows, and the variance to set it against.
func (s *State) NewError() (mse, variance float64) {
	mse, variance = s.UnseenError()
	return s.Settings.Optimism() * mse, variance
}

// Summary returns the first of the notes if that says what was learned, or else nothing.
func (s *State) Summary() []datasets.Note { return s.Settings.summary() }

// screen holds what is on show.
type screen struct {
	preview, draft, pin pipeline
	// spare draws the nearest γ that takes no job, while the picture that was asked for is on its way.
	spare pipeline
	// asked is the settings' data, or nil while that is on its way. shown is the data of the picture.
	asked, shown    *data.Data
	picture, pinned analysis.Snapshot
	state           *State
	ahead           ahead
	neighbours      jobs.Slot[stacking, []Outcome]
}

func (e *Exploration) planScreen() {
	e.cache.Current = e.advance()
	if e.cache.Current {
		e.working = e.settings
	}
	if e.picture.Path != nil {
		e.state = e.newState()
		e.look(e.state)
	}
	e.planAhead()
}

// showing reports whether the data, the kernel and the objective on show are those asked for.
func (e *Exploration) showing() bool {
	if e.asked == nil || e.asked != e.shown {
		return false
	}
	shown := e.picture.Path.Request()
	return shown.Kernel == e.settings.Kernel && shown.Method.Objective == e.settings.Method().Objective
}

// advance shows the best scene that is at hand, and reports whether the picture answers the settings.
func (e *Exploration) advance() bool {
	// Learning and the search wait for a first picture, so that they do not compete with it for cores.
	var complete bool
	if e.asked, complete = e.needComplete(func(d *data.Data) bool { return d == e.shown }); e.asked == nil {
		return false
	}
	r, final, ok := e.needRequest(e.asked, complete && e.showing())
	if !ok {
		return false
	}
	scene, from, ok := e.needScene(r, final)
	if !ok {
		return false
	}
	picture, current := from.at(e.queue, scene, e.settings.gammaOn(scene))
	if !current {
		if picture, ok = e.nearestPicture(scene); !ok {
			return false
		}
	}
	changed := scene != e.picture.Scene
	e.picture, e.shown = picture, e.asked
	if changed {
		e.cache.Clear()
		return e.advance() // for the work that waits for a picture
	}
	if e.settings.Pin != (Pin{}) && !scene.Path.Traits().Preview {
		e.needPin()
	}
	return current
}

// needScene returns the scene and its pipeline, or a preview while that is on its way.
// The scene waits until the preview is on show, so a held key starts nothing large.
func (e *Exploration) needScene(r fit.Request, final bool) (analysis.Scene, *pipeline, bool) {
	var preview analysis.Scene
	if !final || e.isSlow(r) {
		var ok bool
		preview, ok = e.needScores(&e.preview, e.previewOf(r, final))
		switch {
		case !ok:
			return preview, nil, false
		case final && preview.Path.Problem().Data.Rows() == r.Data.Rows() && preview.Path.Traits().Exact:
			preview.Path = nil // it missed nothing, so the scene is as quick, and is not worth a flicker
		case !final || e.picture.Path != preview.Path && !e.showsDraft(r):
			return e.needFrame(&e.preview, preview)
		}
	}
	if sc, ok := e.needScores(&e.full, r); ok {
		if sc, from, ok := e.needFrame(&e.full, sc); ok {
			e.draft = pipeline{}
			return sc, from, true
		}
	}
	if preview.Path == nil {
		return preview, nil, false
	}
	if draft, from, ok := e.needDraft(r); ok {
		return draft, from, true
	}
	return e.needFrame(&e.preview, preview)
}

// isSlow reports whether a request is worth a preview.
func (e *Exploration) isSlow(r fit.Request) bool {
	if on := e.picture.Path; on != nil && on.Traits().Cost == fit.OnePass && on.Problem().At(r.Width) == r.Problem && r.Method.Spectral() {
		return false // a preview could show none of its detail
	}
	if _, last := e.full.viewport.Last(); last.Path != nil {
		if had := last.Path.Request(); had.Problem == r.Problem && (had.Method == r.Method || had.Method.Spectral() && r.Method.Spectral()) {
			return false
		}
	}
	return r.Data.Rows() > quickRows && !r.Data.Spec.Matrix
}

// needScores returns a scene with no viewport yet. A path that solves at each γ is drawn before it is scored, if there is a γ to draw it at.
func (e *Exploration) needScores(p *pipeline, r fit.Request) (sc analysis.Scene, ok bool) {
	if sc.Path, ok = p.path.Need(e.queue, r); !ok {
		return sc, false
	}
	scoring := fit.Scoring{Path: sc.Path, Rule: e.settings.rule()}
	gamma, early := e.earlyGamma(sc.Path)
	if sc.Scores, ok = p.scores.Find(scoring); !ok && (!early || e.picture.Path == sc.Path) {
		sc.Scores, ok = p.scores.Need(e.queue, scoring)
	}
	if !ok && early {
		return p.withoutScores(sc.Path, gamma), true
	}
	return sc, ok
}

// earlyGamma returns the γ at which to draw a path before its scores: the one given, or the pick of the same method that is on show.
func (e *Exploration) earlyGamma(path fit.Path) (gamma float64, ok bool) {
	if path.Traits().Cost != fit.OneSolve {
		return 0, false
	}
	if on := e.picture.Path; on != nil && on.Request().Method == path.Request().Method && e.shown == e.asked {
		return fit.Nearest(path.Gammas(), e.picture.Scores.Pick.Gamma), true
	}
	return e.settings.Gamma.Value()
}

// needDraft returns the better preview that comes halfway through a long decomposition, if somebody is watching.
func (e *Exploration) needDraft(r fit.Request) (sc analysis.Scene, from *pipeline, ok bool) {
	if !e.ahead.wanted || r.Data.Rows() < e.ahead.draftRows || !r.Method.Spectral() || r.Data.Response.ManyClasses() {
		return sc, nil, false
	}
	r.Effort, e.draft.path.Idle = fit.Draft, true
	if sc, ok = e.needScores(&e.draft, r); !ok {
		return sc, nil, false
	}
	return e.needFrame(&e.draft, sc)
}

func (e *Exploration) showsDraft(r fit.Request) bool {
	r.Effort = fit.Draft
	path, ok := e.draft.path.Find(r)
	return ok && path == e.picture.Path
}

// previewOf returns the request for a stand-in. One that is at hand is never traded for a rougher.
func (e *Exploration) previewOf(r fit.Request, final bool) fit.Request {
	r.Effort = fit.DetailedPreview
	if _, detailed := e.preview.path.Find(r); final && !detailed {
		r.Effort = fit.QuickPreview
	}
	return r
}

func (e *Exploration) needFrame(p *pipeline, sc analysis.Scene) (analysis.Scene, *pipeline, bool) {
	frame := e.settings.Frame
	if _, known := e.settings.width(e.asked); !known && frame == (analysis.Frame{}) {
		frame = sc.Opening()
	}
	display := e.settings.Display
	if e.settings.learns(e.asked) && e.asked.InputNamed(display.Along) < 0 { // the learning may add that input
		display.Along = ""
	}
	sc, ok := p.framed(e.queue, sc, display, frame)
	return sc, p, ok
}

func (e *Exploration) needPin() {
	path, ok := e.pin.path.Need(e.queue, e.settings.pinned(e.picture.Path.Request()))
	sc := analysis.Scene{Path: path}
	if ok {
		sc.Scores, ok = e.pin.scores.Need(e.queue, fit.Scoring{Path: path})
	}
	if ok {
		sc, ok = e.pin.framed(e.queue, sc, e.settings.Display, e.picture.Viewport.Frame)
	}
	if !ok {
		return
	}
	if picture, ok := e.pin.at(e.queue, sc, e.settings.Pin.Gamma); ok {
		e.pinned = picture
	}
}

// dropFailedPin takes away a pin that the data no longer allows. The fit on show does not
// wait for its pin, so the last settings that worked may hold it, and the quit line would then fail.
func (e *Exploration) dropFailedPin() {
	if e.pin.failed() {
		e.settings, e.pin = e.settings.Unpinned(), pipeline{}
	}
}

// nearestPicture returns that of a scene at the settings' γ, or at the nearest of its grid, if either takes no job.
func (e *Exploration) nearestPicture(sc analysis.Scene) (analysis.Snapshot, bool) {
	gamma := e.settings.gammaOn(sc)
	if sc == e.picture.Scene && gamma == e.picture.Fit.Result().Gamma {
		return e.picture, true
	}
	if !sc.Quick(gamma) {
		gamma = fit.Nearest(sc.Path.Gammas(), gamma)
	}
	if !sc.Quick(gamma) {
		return analysis.Snapshot{}, false
	}
	return e.spare.at(e.queue, sc, gamma)
}

func (e *Exploration) newState() *State {
	if picture, ok := e.nearestPicture(e.picture.Scene); ok {
		e.picture = picture
	}
	s := &State{State: e.cache.State(e.picture, e.settings.asked()), Settings: e.settings, Neighbours: e.needNeighbours()}
	s.Stale = !e.cache.Current
	s.Complete()
	if p := e.pinned.Path; p != nil && e.settings.Pin != (Pin{}) && p.Request() == e.settings.pinned(s.Request) {
		s.Pinned = e.cache.Pinned(e.pinned)
		s.Pinned.Complete()
	}
	return s
}
