package model

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds the commands' use of the plan: they run it to its end, and need no picture on the way.

// Fitted is data fitted once, under any objective. Its data has the inputs that were learned, if any were.
type Fitted struct {
	// State has all the errors, and its details every row.
	*analysis.State
	Settings Settings
	Report   Report
	// Notes are on the data and on the fit.
	Notes []datasets.Note
}

// Fit fits data as the settings say, choosing whatever they leave open.
func Fit(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (*Fitted, error) {
	path, s, err := pathOf(ctx, w, d, s, report)
	if err != nil {
		return nil, err
	}
	return fitOn(ctx, path, s, report, func(*analysis.State) {})
}

// FitOnce is [Fit] for a caller that reads no other γ, no modes and no effects. A learned fit can then do without a decomposition.
func FitOnce(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (*Fitted, error) {
	d, s, err := Learn(ctx, w, d, s, report)
	if err != nil {
		return nil, err
	}
	width, known := s.width(d)
	if !s.Learned() || !known || s.Gamma.value == 0 && (s.asked().Gamma || s.rule() != fit.Likeliest) || s.Method() != fit.Usual(solver.Filter{}) {
		return Fit(ctx, w, d, s, report)
	}
	path, err := fit.Request{Machine: w.Machine(), Problem: s.problem(d).At(width), Method: s.Method(), Once: true, Only: s.Gamma.value}.Run(ctx, report)
	if err != nil {
		return nil, err
	}
	return fitOn(ctx, path, s, report, func(*analysis.State) {})
}

// fitOn takes the steps from a path to its fit, and to the analyses that look reads. It scores the path only if γ is not given.
func fitOn(ctx context.Context, path fit.Path, s Settings, report Reporter, look func(*analysis.State)) (*Fitted, error) {
	d := path.Request().Data
	e := newExploration(ctx, World{}, d, s)
	e.cache.Current = true
	state, err := finish(e, report, func() *analysis.State {
		shot, ok := analysis.Snapshot{Scene: e.full.withoutScores(path, s.Gamma.value)}, true
		if !s.asked().Gamma {
			shot.Scores, ok = e.full.scores.Need(e.queue, fit.Scoring{Path: path, Rule: s.rule()})
		}
		if ok {
			shot.Fit, ok = e.full.solved.Need(e.queue, analysis.Solving{Path: path, Gamma: s.gammaOn(shot.Scene)})
		}
		if !ok {
			return nil
		}
		state := e.cache.State(shot, s.asked())
		if state.Complete() {
			state.LinearR2()
			look(state)
		}
		return state
	})
	if err != nil {
		return nil, err
	}
	step, err := state.Details().AsPredicted(ctx, path, state.Fit, state.Step)
	if err != nil {
		return nil, err
	}
	f := &Fitted{state, s, reportOn(state, step, s), slices.Concat(d.Notes, s.LearnedNotes(), s.unlearnedNote(d), state.Notes(), s.idleFlags())}
	return f, cmp.Or(f.testIntervals(ctx), f.reportInverse(ctx), f.reportLasso(ctx))
}

// Spectrum is [Fit] with its modes. A long series has none, so it is then fitted again at a capped rank, as the notes say.
func Spectrum(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (*Fitted, *analysis.Modes, error) {
	if _, err := d.Response.ClassNamed(s.Class); err != nil {
		return nil, nil, err
	}
	path, s, err := pathOf(ctx, w, d, s, report)
	if err == nil {
		path, s, err = withModes(ctx, path, s, report)
	}
	if err != nil {
		return nil, nil, err
	}
	var modes *analysis.Modes
	f, err := fitOn(ctx, path, s, report, func(state *analysis.State) { modes = state.Modes() })
	return f, modes, err
}

// withModes returns a path that has modes in place of one that filters by frequency, and the settings of the latter's fit.
func withModes(ctx context.Context, path fit.Path, s Settings, report Reporter) (fit.Path, Settings, error) {
	if _, modeless := path.(fit.Stationary); !modeless {
		return path, s, fit.Lacks(path, fit.Modes)
	}
	exact, err := fitOn(ctx, path, s, report, func(*analysis.State) {})
	if err != nil {
		return nil, s, err
	}
	request := path.Request()
	request.Modes, s.Select = true, solver.LOO
	path, err = request.Run(ctx, report)
	return path, s.WithGamma(Fixed(exact.Gamma)), err
}

// Terms returns each top-level term's share of the fit at the rows, without the intercept.
func (f *Fitted) Terms(ctx context.Context) (shares [][]float64, err error) {
	if f.Data.Response.ManyClasses() {
		return nil, errors.New("--parts takes one response apart, and several classes have one each")
	}
	p := f.Problem
	for _, p.Kernel = range f.Kernel.Terms() {
		kernel, err := p.Bind()
		if err != nil {
			return nil, err
		}
		values, err := fit.ValuesAt(ctx, f.Path, f.Fit, solver.Reading{Points: p.Data.Design.X, Part: kernel})
		if err != nil {
			return nil, err
		}
		shares = append(shares, values.Mean)
	}
	return shares, nil
}

// Learn completes settings that call for it by [Settings.Auto], and returns them with their data, whose noise it
// estimates if they say so. Any others come back as they are.
func Learn(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (*data.Data, Settings, error) {
	if !s.learns(d) && !s.estimatesNoise() {
		return d, s, nil
	}
	e := newExploration(ctx, w, d, s)
	d, err := finish(e, report, func() *data.Data {
		d, _ := e.needComplete(func(*data.Data) bool { return true })
		return d
	})
	return d, e.settings, err
}

// A Walk is a path's scores at some values of γ.
type Walk struct {
	fit.Path
	Steps []fit.Step
	// Notes are on the learning and on the fits.
	Notes []datasets.Note
}

// Path scores the data at rising values of γ, which span chooses given the range that is worth walking.
func Path(ctx context.Context, w World, d *data.Data, s Settings, span func(lo, hi float64) []float64, report Reporter) (Walk, error) {
	path, s, err := pathOf(ctx, w, d, s, report)
	if err != nil {
		return Walk{}, err
	}
	results, err := fit.Walk(ctx, path, span(path.Gammas()[0], slices.Max(path.Gammas())), report)
	walk := Walk{Path: path, Notes: slices.Concat(s.LearnedNotes(), s.unlearnedNote(path.Request().Data))}
	if d := path.Request().Data; d.Weights != nil && d.Exposure == 0 {
		walk.Notes = slices.Concat(walk.Notes, data.Note("the errors are weighted means"))
	}
	for i := 0; i < len(results) && err == nil; i++ {
		var step fit.Step
		step, err = fit.AsPredicted(ctx, path, results[i].Step)
		walk.Steps, walk.Notes = append(walk.Steps, step), append(walk.Notes, results[i].Warnings...)
	}
	return walk, err
}

// pathOf takes the steps as far as a path, and returns the settings as they have been completed.
func pathOf(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (fit.Path, Settings, error) {
	d, s, err := Learn(ctx, w, d, s, report)
	if err != nil {
		return nil, s, err
	}
	if _, known := s.width(d); !known && w.Cache == nil {
		w.Cache = NewCache(256 << 20) // the search has often solved at the width that it ends on
	}
	e := newExploration(ctx, w, d, s)
	path, err := finish(e, report, func() (path fit.Path) {
		if r, final, _ := e.needRequest(d, true); final {
			path, _ = e.full.path.Need(e.queue, r)
		}
		return path
	})
	return path, s, err
}

// finish runs the jobs that a goal asks for, until it asks for no more.
func finish[V any](e *Exploration, report Reporter, goal func() V) (value V, err error) {
	e.plan = func() { value = goal() }
	e.Set(e.settings)
	err = e.Wait(report)
	return value, err
}

// idleFlags warns of flags that have no effect on one fit. An explorer can still use them.
func (s Settings) idleFlags() []datasets.Note {
	_, width := s.Width.Value()
	_, gamma := s.Gamma.Value()
	switch {
	case s.Noise > 0 && s.Select != solver.Discrepancy:
		return data.Warning("--noise does nothing without --select discrepancy")
	case s.Select != solver.LOO && (gamma || s.DF > 0) && (width || !s.Kernel.HasWidth() || !s.Select.ComparesKernels()):
		return data.Warning("--select %v has nothing to choose, since the regularization is given", s.Select)
	default:
		return nil
	}
}
