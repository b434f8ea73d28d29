package model

import (
	"regpath/model/analysis"
	"regpath/model/fit"
)

// This file holds what a screen adds to the plan: it is shown something at once, and the best that there is so far.

// quickRows is the most rows that need no preview.
const quickRows = 500

// screen holds what is on show.
type screen struct {
	// baseline follows the settings' method if that is spectral, and otherwise the usual one.
	preview, draft, baseline, pin lane
	// spare draws the nearest γ that is at hand, while a recursion works on one that is not.
	spare lane
	// asked is the settings' data, or nil while that is on its way. shown is the data of scene, which is the baseline or its preview.
	asked, shown *Data
	scene        analysis.Scene
	// trained is the latest picture of a method that is not spectral, and pinned that of the pin.
	trained, pinned analysis.Shot
	// dial is the scene whose grid the keys walk.
	dial  analysis.Scene
	state *State
	ahead ahead
}

func (e *Exploration) planScreen() {
	if e.desk.Current = e.advance(); e.desk.Current {
		e.working = e.settings
	}
	if e.scene.Path != nil {
		e.state = e.newState()
		e.state.Complete()
		e.watcher.Look(e.state)
	}
	e.planAhead()
}

// showing reports whether the data and the kernel on show are those asked for.
func (e *Exploration) showing() bool {
	return e.asked != nil && e.asked == e.shown && e.scene.Path.Kernel == e.settings.Kernel
}

// shownMethod returns the settings' method, unless the watcher needs a spectrum that it lacks.
func (e *Exploration) shownMethod() fit.Method {
	if e.watcher.NeedsSpectrum(e.settings) {
		return e.settings.method().Nearest()
	}
	return e.settings.method()
}

// advance shows the best scene that is at hand, and reports whether the picture answers the settings.
func (e *Exploration) advance() (ok bool) {
	// Learning and the search wait for a first picture, so that they do not compete with it for cores.
	var complete bool
	if e.asked, complete = e.needComplete(func(d *Data) bool { return d == e.shown }); e.asked == nil {
		return false
	}
	r, final, ok := e.needRequest(e.asked, complete && e.showing())
	if !ok {
		return false
	}
	r.Method = r.Method.Nearest()
	switch next, ok := e.needBaseline(r, final); {
	case !ok:
		return false
	case next != e.scene:
		e.scene, e.dial, e.shown = next, next, e.asked
		e.desk.Clear()
		return e.advance() // for the work that waits for a picture
	}
	if e.dial, r.Method = e.scene, e.shownMethod(); e.scene.Path.Preview {
		return true
	}
	if e.settings.Pin != (Pin{}) {
		e.needPin()
	}
	if !r.Method.Spectral() {
		return e.needTrained(r)
	}
	_, ok = e.baseline.at(e.queue, e.scene, e.gammaOn(e.scene))
	return ok || e.scene.Path.Spectrum != nil
}

// needBaseline returns the scene, or a preview while that is on its way.
// The scene waits until the preview is on show, so a held key starts nothing large.
func (e *Exploration) needBaseline(r fit.Request, final bool) (analysis.Scene, bool) {
	_, last := e.baseline.viewport.Last()
	slow := (last.Path == nil || last.Path.Problem != r.Problem) && r.Data.Rows() > quickRows && !r.Data.Spec.Matrix
	if on := e.scene.Path; on != nil && on.Recursion != nil && on.At(r.Width) == r.Problem {
		slow = false // a preview could show none of its detail
	}
	var preview analysis.Scene
	if !final || slow {
		var ok bool
		switch preview, ok = e.preview.scored(e.queue, e.previewOf(r, final), e.settings.rule()); {
		case !ok:
			return preview, false
		case final && preview.Path.Data.Rows() == r.Data.Rows() && preview.Path.Spectrum.Exact():
			preview.Path = nil // it missed nothing, so the scene is as quick, and is not worth a flicker
		case !final || e.scene.Scores != preview.Scores && !e.showsDraft(r):
			return e.needFrame(&e.preview, preview)
		}
	}
	sc, ok := e.baseline.scored(e.queue, r, e.settings.rule())
	if ok {
		sc, ok = e.needFrame(&e.baseline, sc)
	}
	if ok {
		e.draft = lane{}
	} else if preview.Path != nil {
		if draft, ok := e.needDraft(r); ok {
			return draft, true
		}
		return e.needFrame(&e.preview, preview)
	}
	return sc, ok
}

// needDraft returns the better preview that comes halfway through a long decomposition, if somebody is watching.
func (e *Exploration) needDraft(r fit.Request) (sc analysis.Scene, ok bool) {
	if !e.ahead.wanted || r.Data.Rows() < e.ahead.draftRows || r.Data.Response.ManyClasses() {
		return sc, false
	}
	r.Effort, e.draft.path.Idle = fit.Draft, true
	if sc, ok = e.draft.scored(e.queue, r, e.settings.rule()); !ok {
		return sc, false
	}
	return e.needFrame(&e.draft, sc)
}

func (e *Exploration) showsDraft(r fit.Request) bool {
	r.Effort = fit.Draft
	path, ok := e.draft.path.Find(r)
	return ok && path == e.scene.Path
}

// previewOf returns the request for a stand-in. One that is at hand is never traded for a rougher.
func (e *Exploration) previewOf(r fit.Request, final bool) fit.Request {
	r.Effort = fit.Lasting
	if _, lasting := e.preview.path.Find(r); final && !lasting {
		r.Effort = fit.Glance
	}
	return r
}

func (e *Exploration) needFrame(l *lane, sc analysis.Scene) (analysis.Scene, bool) {
	frame := analysis.Frame(e.settings.Frame)
	if _, known := e.settings.width(e.asked); !known && frame == (analysis.Frame{}) {
		frame = sc.Opening()
	}
	return l.framed(e.queue, sc, e.settings.Display, frame)
}

// needTrained asks for the picture of a method that is not spectral, and reports whether it is at hand.
func (e *Exploration) needTrained(r fit.Request) bool {
	path, ok := e.own.path.Need(e.queue, r)
	if !ok {
		return false
	}
	scoring := fit.Scoring{Path: path}
	e.dial = analysis.Scene{Path: path}
	e.dial.Scores, _ = e.own.scores.Find(scoring)
	if e.dial, ok = e.own.framed(e.queue, e.dial, e.settings.Display, e.scene.Viewport.Frame); ok {
		var shot analysis.Shot
		if shot, ok = e.own.at(e.queue, e.dial, e.gammaOn(e.dial)); ok {
			e.trained = shot
		}
	}
	if e.trained.Path == path { // the first picture goes before the scores
		e.trained.Scores, _ = e.own.scores.Need(e.queue, scoring)
	}
	return ok
}

func (e *Exploration) needPin() {
	sc, ok := e.pin.scored(e.queue, e.settings.pinned(e.scene.Path), fit.Rule{})
	if ok {
		sc, ok = e.pin.framed(e.queue, sc, e.settings.Display, e.scene.Viewport.Frame)
	}
	if ok {
		if shot, ok := e.pin.at(e.queue, sc, e.settings.Pin.Gamma); ok {
			e.pinned = shot
		}
	}
}

// quickShot returns the picture of the scene, or at the nearest γ that takes no job.
func (e *Exploration) quickShot(gamma float64) analysis.Shot {
	shot, ok := e.baseline.at(e.queue, e.scene, gamma)
	if grid := e.scene.Path.Gammas; !ok {
		shot, _ = e.spare.at(e.queue, e.scene, fit.Nearest(grid, min(max(gamma, grid[0]), grid[len(grid)-1])))
	}
	return shot
}

func (e *Exploration) newState() *State {
	s, method := e.settings, e.shownMethod()
	aside := func(shot analysis.Shot) *State { return &State{State: shot.State(nil), Settings: s, Data: e.shown} }
	st := &State{Settings: s, Data: e.shown, substituted: method != s.method()}
	if t := e.trained.Path; t != nil && t.Data == e.shown.prepared && t.Method == method {
		st.State, st.Baseline = e.trained.State(&e.desk), aside(e.quickShot(e.scene.Scores.Pick.Gamma))
	} else {
		st.State = e.quickShot(e.gammaOn(e.scene)).State(&e.desk)
	}
	if p, want := e.pinned.Path, s.pinned(e.scene.Path); p != nil && s.Pin != (Pin{}) && p.Problem == want.Problem && p.Method == want.Method {
		st.Pinned = aside(e.pinned)
	}
	st.Asked, st.Stale = s.asked(), !e.desk.Current
	return st
}
