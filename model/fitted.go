package model

import (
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
	Data   *Data
	Report Report
	// Rows holds NaN for what does not apply to the objective.
	Rows solver.Rows
	// Notes are on the data and on the fit.
	Notes []datasets.Note

	world    World
	settings Settings
	path     *fit.Path
	fit      fit.Fit
}

// Fit fits data as the settings say, choosing whatever they leave open.
func Fit(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Fitted, error) {
	d, s, err := Learn(ctx, w, d, s, report)
	if err != nil {
		return nil, err
	}
	return fitBy(ctx, w, d, s, fit.Request{Method: s.method()}, report)
}

// fitBy fits settings that are complete, by a request's method and route.
func fitBy(ctx context.Context, w World, d *Data, s Settings, how fit.Request, report Reporter) (*Fitted, error) {
	path, err := pathOf(ctx, w, d, s, how, report)
	if err != nil {
		return nil, err
	}
	st, err := fitOf(ctx, path, d, s, report, func(st *analysis.State) { st.LinearR2() })
	if err != nil {
		return nil, err
	}
	f := &Fitted{d, reportOn(st, s), st.Details().Rows, slices.Concat(d.Notes, s.learnedNotes(), st.Notes(), s.idleFlags()), w, s, path, st.Fit}
	return f, f.testIntervals(ctx)
}

// WithModes returns f, unless it is that of a long series, which has no modes. It then returns the same fit from a spectrum
// of capped rank, which is slow and approximate, as its notes say.
func (f *Fitted) WithModes(ctx context.Context, report Reporter) (*Fitted, error) {
	if f.path.Recursion == nil {
		return f, nil
	}
	s := f.settings.WithGamma(Fixed(f.fit.Gamma))
	if s.Select = solver.LOO; s.Kernel.HasWidth() {
		s.Width = Fixed(f.path.Width)
	}
	return fitBy(ctx, f.world, f.Data, s, fit.Request{Method: s.method(), Modes: true}, report)
}

// Parts returns each top-level term's share of the fit at the rows, without the intercept.
func (f *Fitted) Parts(ctx context.Context) (parts [][]float64, err error) {
	if f.fit.Classes != nil {
		return nil, errors.New("--parts takes one response apart, and several classes have one each")
	}
	for _, term := range f.path.Kernel.Terms() {
		p := f.path.Problem
		p.Kernel = term
		kernel, err := p.Bind()
		if err != nil {
			return nil, err
		}
		values, err := f.path.ValuesAt(ctx, f.fit, solver.Reading{Points: p.Data.Design.X, Part: kernel})
		if err != nil {
			return nil, err
		}
		parts = append(parts, values.Mean)
	}
	return parts, nil
}

// Classes returns the class that each row is given, and the one that it would be given if it were left out.
// They are nil unless there are three or more, or the loss is logistic.
func (f *Fitted) Classes() (fitted, leftOut []string) {
	y := f.path.Data.Response
	for i, value := range y.Values {
		switch {
		case f.fit.Classes != nil:
			fitted, leftOut = append(fitted, y.Levels[int(f.Rows.Fitted[i])]), append(leftOut, y.Levels[int(value-f.Rows.LOOResidual[i])])
		case f.fit.Link() == fit.LogOdds:
			names := twoNames(y.Levels, y.Min, y.Max)
			fitted, leftOut = append(fitted, names.of(f.fit.Smooth.G[i], 0)), append(leftOut, names.of(f.fit.Smooth.LeftOut[i], 0))
		}
	}
	return fitted, leftOut
}

// Learn completes settings that call for it by [Settings.Auto], and returns them with their data, whose noise it
// estimates under [EstimatedSigma]. Any others come back as they are.
func Learn(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Data, Settings, error) {
	if !s.learns(d) && s.Sigma != EstimatedSigma {
		return d, s, nil
	}
	e := newExploration(ctx, w, d, s)
	d, err := finish(e, report, func() *Data {
		d, _ := e.needComplete(func(*Data) bool { return true })
		return d
	})
	return d, e.settings, err
}

// Modes returns the eigenvalue, the coefficient and the filter factor of each mode, or nil if the objective has no spectrum.
// Those of a long series are [Fitted.WithModes]'s.
func (f *Fitted) Modes() (eigenvalues, coefficients, factors []float64) {
	f, err := f.WithModes(context.Background(), nil)
	if err != nil || f.fit.Spectral == nil {
		return nil, nil, nil
	}
	return f.path.Spectrum.Eigenvalues(), f.path.Spectrum.Coefficients(), f.fit.Spectral.Factors()
}

// A Walk is the scores at some values of γ.
type Walk struct {
	Steps []Step
	// Width is NaN if the kernel has none.
	Width float64
	// Classifies is whether the objective is judged by its error rates, and not by its squared errors.
	Classifies bool
	// Smooth is whether the steps have deviances.
	Smooth bool
	// Notes are on the fits.
	Notes []datasets.Note
}

// Path scores the data at rising values of γ, which span chooses given the range that is worth walking.
func Path(ctx context.Context, w World, d *Data, s Settings, span func(lo, hi float64) []float64, report Reporter) (Walk, error) {
	d, s, err := Learn(ctx, w, d, s, report)
	if err != nil {
		return Walk{}, err
	}
	path, err := pathOf(ctx, w, d, s, fit.Request{Method: s.method()}, report)
	if err != nil {
		return Walk{}, err
	}
	fits, err := path.Walk(ctx, span(path.Gammas[0], slices.Max(path.Gammas)), report.forJobs())
	walk := Walk{Width: widthOf(path), Classifies: path.Method.Classifies || path.Data.Response.ManyClasses(), Smooth: path.Method.Smooth, Notes: s.learnedNotes()}
	if path.Data.Weights != nil {
		walk.Notes = slices.Concat(walk.Notes, data.Note("the errors are weighted means"))
	}
	for _, f := range fits {
		walk.Steps, walk.Notes = append(walk.Steps, f.Step), append(walk.Notes, f.Warnings...)
	}
	return walk, err
}

// finish runs the jobs that a goal asks for, until it asks for no more.
func finish[V any](e *Exploration, report Reporter, goal func() V) (value V, err error) {
	e.plan = func() { value = goal() }
	e.Set(e.settings)
	err = e.Wait(report)
	return value, err
}

// pathOf takes the steps as far as a path, by a request's method and route.
func pathOf(ctx context.Context, w World, d *Data, s Settings, how fit.Request, report Reporter) (*fit.Path, error) {
	if _, known := s.width(d); !known && w.Cache == nil {
		w.Cache = NewCache(256 << 20) // the search has often solved at the width that it ends on
	}
	e := newExploration(ctx, w, d, s)
	return finish(e, report, func() (path *fit.Path) {
		if r, final, _ := e.needRequest(d, true); final {
			r.Method, r.Modes = how.Method, how.Modes
			path, _ = e.own.path.Need(e.queue, r)
		}
		return path
	})
}

// fitOf takes the steps from a path to its fit, and to the analyses that look reads. It scores the path only if γ is not given.
func fitOf(ctx context.Context, path *fit.Path, d *Data, s Settings, report Reporter, look func(*analysis.State)) (*analysis.State, error) {
	e := newExploration(ctx, World{}, d, s)
	e.desk.Current = true
	return finish(e, report, func() *analysis.State {
		shot, asked, ok := analysis.Shot{Scene: analysis.Scene{Path: path}}, s.asked(), true
		if !asked.Gamma {
			shot.Scores, ok = e.own.scores.Need(e.queue, fit.Scoring{Path: path, Rule: asked.Rule})
		}
		if ok {
			shot.Solved, ok = e.own.solved.Need(e.queue, analysis.Solving{Path: path, Gamma: e.gammaOn(shot.Scene)})
		}
		if !ok {
			return nil
		}
		st := shot.State(&e.desk)
		if st.Asked = asked; st.Complete() {
			look(st)
		}
		return st
	})
}

// idleFlags warns of flags that have no effect on one fit. An explorer can still use them.
func (s Settings) idleFlags() []datasets.Note {
	_, width := s.Width.Value()
	switch _, gamma := s.Gamma.Value(); {
	case s.Noise > 0 && s.Select != solver.Discrepancy:
		return data.Warning("--noise does nothing without --select discrepancy")
	case s.Select != solver.LOO && (gamma || s.DF > 0) && (width || !s.Kernel.HasWidth() || !s.Select.ComparesKernels()):
		return data.Warning("--select %v has nothing to choose, since the regularization is given", s.Select)
	default:
		return nil
	}
}
