package model

import (
	"context"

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
	source  jobs.Slot[opening, *Source]
	data    jobs.Slot[selecting, *Data]
	learned jobs.Slot[tune.Learning, tune.Learned]
	noise   jobs.Slot[estimating, *Data]
	proxy   jobs.Slot[tune.Proxy, *data.Data]
	leads   jobs.Slot[tune.Search, []tune.Rung]
	width   jobs.Slot[tune.Descent, float64]
	// own follows the settings' own method.
	own lane
}

// needComplete returns the data, and reports whether it and the settings are complete. Each step on the way starts once it is due.
func (e *Exploration) needComplete(due func(*Data) bool) (d *Data, complete bool) {
	if d, complete = e.needTaught(due); !complete || e.settings.Sigma != EstimatedSigma || d.prepared.Noise != nil {
		return d, complete
	}
	task := estimating{d.Source, tune.Estimate{Machine: e.world.machine(), Problem: e.settings.problem(d)}}
	weighed, ok := e.noise.Find(task)
	if !ok && due(d) {
		weighed, ok = e.noise.Need(e.queue, task)
	}
	if !ok {
		return d, false
	}
	return weighed, true
}

// An estimating asks for data with its noise estimated.
type estimating struct {
	source *Source
	tune.Estimate
}

func (t estimating) Run(ctx context.Context, report jobs.Reporter) (*Data, error) {
	d, err := t.Estimate.Run(ctx, report)
	if err != nil {
		return nil, err
	}
	return t.source.dataOf(d), nil
}

// needTaught is needComplete as far as a learning, whose answer is written into the settings.
func (e *Exploration) needTaught(due func(*Data) bool) (d *Data, complete bool) {
	d, ok := e.needData()
	if !ok || !e.settings.learns(d) {
		return d, ok
	}
	task := e.settings.learning(e.world.machine(), d)
	learned, ok := e.learned.Find(task)
	if !ok && due(d) {
		learned, ok = e.learned.Need(e.queue, task)
	}
	if !ok {
		return d, false
	}
	e.settings = e.settings.taught(learned, d)
	return e.needData()
}

func (e *Exploration) needData() (*Data, bool) {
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
func (e *Exploration) needRequest(d *Data, due bool) (r fit.Request, final, ok bool) {
	s := e.settings
	r = fit.Request{Machine: e.world.machine(), Problem: s.problem(d), Method: s.method(), Modes: e.modes && s.Kernel.Traits().Markov}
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

// gammaOn returns the γ that the settings ask for. Until a path has been scored, it is the nearest to the pick on show.
func (e *Exploration) gammaOn(sc analysis.Scene) float64 {
	switch gamma, given := e.settings.Gamma.Value(); {
	case given:
		return gamma
	case sc.Scores != nil:
		return sc.Scores.Open.Gamma
	default:
		return fit.Nearest(sc.Path.Gammas, e.scene.Scores.Pick.Gamma)
	}
}

// A lane holds the steps from one request to its picture.
type lane struct {
	path     jobs.Slot[fit.Request, *fit.Path]
	scores   jobs.Slot[fit.Scoring, *fit.Scores]
	viewport jobs.Slot[analysis.Framing, *analysis.Viewport]
	solved   jobs.Slot[analysis.Solving, *fit.Fit]
	drawn    jobs.Slot[analysis.Drawing, analysis.Drawn]
}

// scored returns a scene with no viewport yet.
func (l *lane) scored(q *jobs.Queue, r fit.Request, rule fit.Rule) (sc analysis.Scene, ok bool) {
	if sc.Path, ok = l.path.Need(q, r); ok {
		sc.Scores, ok = l.scores.Need(q, fit.Scoring{Path: sc.Path, Rule: rule})
	}
	return sc, ok
}

// framed gives a scene its viewport.
func (l *lane) framed(q *jobs.Queue, sc analysis.Scene, d Display, frame analysis.Frame) (_ analysis.Scene, ok bool) {
	framing := d.framing(frame)
	if framing.Path = sc.Path; sc.Path.Method.Spectral() {
		framing.Scores = sc.Scores
	}
	sc.Viewport, ok = l.viewport.Need(q, framing)
	return sc, ok
}

// at returns a scene's picture at one γ, which may take no job.
func (l *lane) at(q *jobs.Queue, sc analysis.Scene, gamma float64) (shot analysis.Shot, ok bool) {
	solve, draw := l.solved.Need, l.drawn.Need
	if sc.Quick(gamma) {
		solve, draw = l.solved.Now, l.drawn.Now
	}
	shot.Scene = sc
	if shot.Solved, ok = solve(q, analysis.Solving{Path: sc.Path, Gamma: gamma}); ok {
		shot.Drawn, ok = draw(q, analysis.Drawing{Viewport: sc.Viewport, Fit: shot.Solved})
	}
	return shot, ok
}
