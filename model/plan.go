package model

import (
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/model/internal/tune"
)

// This file holds the steps from the settings to a fit, which screens and commands
// both take. Each returns what is at hand, or else starts a job and reports false.

// steps holds the slot of each step.
type steps struct {
	// home is what the exploration opened on. A pipe cannot be read twice.
	home    selecting
	reload  *reload
	source  jobs.Slot[opening, *data.Source]
	data    jobs.Slot[selecting, *data.Data]
	learned jobs.Slot[tune.Learning, tune.Learned]
	noise   jobs.Slot[tune.Estimate, *data.Data]
	proxy   jobs.Slot[tune.Proxy, *data.Data]
	leads   jobs.Slot[tune.Search, []tune.Rung]
	width   jobs.Slot[tune.Descent, float64]
	// full follows the settings to the fit that they ask for.
	full pipeline
}

// needComplete returns the data, and reports whether it and the settings are complete. Each step on the way starts once it is due.
func (e *Exploration) needComplete(due func(*data.Data) bool) (d *data.Data, complete bool) {
	d, complete = e.withLearnedKernel(due)
	if !complete || !e.settings.estimatesNoise() || d.Noise != nil {
		return d, complete
	}
	task := tune.Estimate{Machine: e.world.Machine(), Problem: e.settings.problem(d), Weighs: e.settings.Sigma == EstimatedSigma}
	weighed, ok := e.noise.Find(task)
	if !ok && due(d) {
		weighed, ok = e.noise.Need(e.queue, task)
	}
	if !ok {
		return d, false
	}
	return weighed, true
}

// withLearnedKernel is needComplete as far as a learning, whose answer is written into the settings.
func (e *Exploration) withLearnedKernel(due func(*data.Data) bool) (d *data.Data, complete bool) {
	d, ok := e.needData()
	if !ok || !e.settings.learns(d) {
		return d, ok
	}
	task := e.settings.learning(e.world.Machine(), d)
	learned, ok := e.learned.Find(task)
	if !ok && due(d) {
		learned, ok = e.learned.Need(e.queue, task)
	}
	if !ok {
		return d, false
	}
	e.settings = e.settings.withLearned(learned, d)
	return e.needData()
}

func (e *Exploration) needData() (*data.Data, bool) {
	from := e.settings.origin()
	outdated := e.reloading(from)
	_, last := e.data.Last()
	for _, known := range [...]selecting{last, e.home} {
		if !outdated && jobs.Same(known.origin, from) {
			return e.data.Need(e.queue, e.settings.selecting(known.source))
		}
	}
	source, ok := e.source.Need(e.queue, opening{&e.world, from})
	if !ok {
		return nil, false
	}
	return e.data.Need(e.queue, e.settings.selecting(source))
}

// needRequest returns the request at the best width known so far, and whether that is the final one.
// The width's search stops at its first guess until it is due.
func (e *Exploration) needRequest(d *data.Data, due bool) (r fit.Request, final, ok bool) {
	s := e.settings
	r = fit.Request{Machine: e.world.Machine(), Problem: s.problem(d), Method: s.Method()}
	width, final := s.width(d)
	if !final {
		search := s.search(r.Machine, d)
		if tune.NeedsProxy(r.Method.Objective) {
			if search.Data, ok = e.proxy.Need(e.queue, tune.Proxy{Machine: r.Machine, Problem: r.Problem, Objective: r.Method.Objective}); !ok {
				return r, false, false
			}
		}
		leads, ok := e.leads.Need(e.queue, search)
		if !ok {
			return r, false, false
		}
		if due {
			width, final = e.width.Need(e.queue, tune.Descent{Search: search, Leads: leads})
		}
		if !final {
			width = leads[0].Width()
		}
	}
	r.Problem = r.At(width)
	return r, final, true
}

// gammaOn returns the γ that the settings ask for.
func (s Settings) gammaOn(sc analysis.Scene) float64 {
	if gamma, given := s.Gamma.Value(); given {
		return gamma
	}
	return sc.Scores.Open.Gamma
}

// A pipeline holds the steps from one request to its picture.
type pipeline struct {
	path     jobs.Slot[fit.Request, fit.Path]
	scores   jobs.Slot[fit.Scoring, *fit.Scores]
	viewport jobs.Slot[analysis.Framing, *analysis.Viewport]
	solved   jobs.Slot[analysis.Solving, fit.Fit]
	drawn    jobs.Slot[analysis.Drawing, fit.Values]
	// unscored stands in for the scene of a path until its scores are known, or for good if they are not needed.
	unscored analysis.Scene
}

// withoutScores returns the scene of a path that opens at γ, unless it has one already.
func (p *pipeline) withoutScores(path fit.Path, gamma float64) analysis.Scene {
	if p.unscored.Path != path {
		p.unscored = analysis.Scene{Path: path, Scores: fit.Unscored(path, gamma)}
	}
	return p.unscored
}

// framed gives a scene its viewport. That of a path which solves at each γ does not wait for the scores.
func (p *pipeline) framed(q *jobs.Queue, sc analysis.Scene, d Display, frame analysis.Frame) (_ analysis.Scene, ok bool) {
	framing := d.framing(frame)
	framing.Path = sc.Path
	if sc.Path.Traits().Cost != fit.OneSolve {
		framing.Scores = sc.Scores
	}
	sc.Viewport, ok = p.viewport.Need(q, framing)
	return sc, ok
}

// at returns a scene's picture at one γ, which may take no job.
func (p *pipeline) at(q *jobs.Queue, sc analysis.Scene, gamma float64) (shot analysis.Snapshot, ok bool) {
	solve, draw := p.solved.Need, p.drawn.Need
	if sc.Quick(gamma) {
		solve, draw = p.solved.Now, p.drawn.Now
	}
	shot.Scene = sc
	if shot.Fit, ok = solve(q, analysis.Solving{Path: sc.Path, Gamma: gamma}); ok {
		shot.Drawn, ok = draw(q, analysis.Drawing{Viewport: sc.Viewport, Fit: shot.Fit})
	}
	return shot, ok
}

func (p *pipeline) failed() bool {
	return p.path.Failed() || p.scores.Failed() || p.viewport.Failed() || p.solved.Failed()
}
