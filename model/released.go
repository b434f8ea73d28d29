package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
)

// This file keeps the names of the first release that the program itself has no use for. They only translate.

// A Solution is the spectrum of some data at one width. It serves every γ.
//
// Deprecated: Use [Fit] or [Path].
type Solution struct {
	// Data is what was decomposed. For a preview it is a sample.
	Data *Data
	// Width is NaN if the kernel has none.
	Width    float64
	Spectrum *solver.Spectrum
	// Took is how long the decomposition took.
	Took time.Duration
	// Filter is the one that the spectrum is read through.
	Filter solver.Filter

	path *fit.Path
}

func solutionOf(d *Data, p *fit.Path) *Solution {
	return &Solution{d.part(p.Data), widthOf(p), p.Spectrum.Spectrum, p.Spectrum.Took, p.Spectrum.Filter, p}
}

// Solve decomposes the data at the width that s gives, or else at the one that it finds best.
//
// Deprecated: Use [Fit] or [Path].
func Solve(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Solution, error) {
	path, err := pathOf(ctx, w, d, s, fit.Request{Method: s.method().Nearest(), Modes: true}, report)
	if err != nil {
		return nil, err
	}
	return solutionOf(d, path), nil
}

// Kernel returns the kernel's formula.
func (s *Solution) Kernel() solver.Formula { return s.path.Kernel }

// NativeWidth returns the width in the units of the input, if there is just one and the width is a length along it.
func (s *Solution) NativeWidth() (native float64, ok bool) { return s.path.NativeWidth() }

// Notes says if the spectrum is approximate.
func (s *Solution) Notes() []datasets.Note { return s.path.Spectrum.Notes() }

// HeldOutMSE returns the error on the held-out rows at each γ, or nil if there are none.
func (s *Solution) HeldOutMSE(ctx context.Context, gammas ...float64) ([]float64, error) {
	return s.path.Spectrum.HeldOutMSE(ctx, gammas...)
}

// Estimate returns the fit at the γ that the settings give or lead to, and its values at every row.
func (s *Solution) Estimate(ctx context.Context, settings Settings, report Reporter) (Estimate, Details, error) {
	st, err := fitOf(ctx, s.path, s.Data, settings, report, func(*analysis.State) {})
	if err != nil {
		return Estimate{}, Details{}, err
	}
	state := &State{State: st, Data: s.Data}
	return estimateOf(state), *state.Details(), nil
}

// An Estimate is a solution at one γ.
//
// Deprecated: Use [Fit].
type Estimate struct {
	*solver.Fit
	// LOOMSE and HeldOutMSE are NaN where they are undefined, and in an
	// [Exploration] while they are being computed.
	LOOMSE, HeldOutMSE float64
	// Chosen is whether γ was picked by a selector, and By which.
	Chosen bool
	By     solver.Selector
	// Notes warn of an approximation, a doubtful γ or a weak fit.
	Notes []datasets.Note
}

func estimateOf(s *State) Estimate {
	e := Estimate{Fit: s.Spectral, LOOMSE: s.LOOMSE, HeldOutMSE: s.HeldOutMSE, Chosen: s.Chosen(), Notes: s.Notes()}
	if e.Chosen {
		e.By = s.Scores.Pick.Decider()
	}
	return e
}

// A Trainer fits an objective that is not a filter of the spectrum. It is immutable.
//
// Deprecated: Use [Fit] or [Path].
type Trainer struct {
	Data *Data
	// Width is NaN if the kernel has none.
	Width float64
	// Gammas is the grid that is cross-validated and that the keys walk, rising.
	Gammas []float64

	path *fit.Path
}

// NewTrainer prepares to fit the settings' objective. A width that is not given is chosen for the square loss.
//
// Deprecated: Use [Fit] or [Path].
func NewTrainer(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Trainer, error) {
	if !s.Trained() {
		return nil, errors.New("the square loss with this penalty needs no trainer")
	}
	path, err := pathOf(ctx, w, d, s, fit.Request{Method: s.method()}, report)
	if err != nil {
		return nil, err
	}
	return &Trainer{d, widthOf(path), path.Gammas, path}, nil
}

// Path fits at each γ, which must rise.
func (t *Trainer) Path(ctx context.Context, gammas []float64, report Reporter) ([]Training, error) {
	fits, err := t.path.Walk(ctx, gammas, report.forJobs())
	return each(fits, func(f fit.Fit) Training { return trainingOf(t.path, f) }), err
}

// A Training is a trainer's fit at one γ.
//
// Deprecated: Use [Fit] or [Path].
type Training struct {
	*solver.Network
	// Hinge is whether the loss is. Then Error and HeldOutError are error rates,
	// and otherwise mean squared errors. Error is the five-fold one.
	Hinge               bool
	Error, HeldOutError float64
	// Chosen is whether γ was picked by cross-validation.
	Chosen bool
	Notes  []datasets.Note
}

func trainingOf(p *fit.Path, f fit.Fit) Training {
	if p.Method.Classifies {
		return Training{Network: f.Network, Hinge: true, Error: f.LOOErrorRate, HeldOutError: f.HeldOutErrorRate, Notes: f.Warnings}
	}
	return Training{Network: f.Network, Error: f.LOOMSE, HeldOutError: f.HeldOutMSE, Notes: f.Warnings}
}

// Trained is a [Training] as the fit view draws it.
//
// Deprecated: Use [Exploration.State].
type Trained struct {
	Training
	// Picture is in the response's units, and has no deviations.
	Picture Picture
	// Units holds the rows that carry a weight, in the order of the weights.
	Units *Data
	// Gammas is the trainer's grid. Errors holds the five-fold error along it, and Best
	// the γ of the least; they are nil and NaN until they are ready.
	Gammas, Errors []float64
	Best           float64
	// Square is the best fit with the square loss and the norm penalty, to compare with.
	Square *Result
}

func trainedOf(s *State) *Trained {
	t := &Trained{trainingOf(s.Path, s.Fit), s.Picture(), s.Support(), s.Path.Gammas, nil, math.NaN(), fitResult(s.Baseline)}
	if t.Chosen, t.Notes = s.Chosen(), s.Notes(); t.Units == nil {
		t.Units = new(Data)
	}
	if s.Scores != nil {
		t.Best, t.Errors = s.Scores.Pick.Gamma, each(s.Scores.Steps, func(step Step) float64 { return trainingOf(s.Path, fit.Fit{Step: step}).Error })
	}
	return t
}

// A Result is the state of an [Exploration] that a view reads. Making one, and
// calling its methods, costs nothing in the number of rows. It belongs to the
// exploration's goroutine.
//
// Deprecated: Use [Exploration.State].
type Result struct {
	Estimate
	Data     *Data
	Solution *Solution
	// Path holds the scores along the grid of γ, and HeldOut the errors on the
	// held-out rows there, if there are any.
	Path    []solver.Step
	HeldOut []float64
	// Pick is the selector's choice, and Noise the deviation of the noise, given or estimated.
	Pick  Pick
	Noise float64
	// Preview is whether the solution is a quick stand-in for one that is on its way.
	// Stale is whether it answers earlier settings.
	Preview, Stale bool
	// Frame is the part of the inputs' range that is drawn.
	Frame Frame

	// The rest is NaN or nil until a view has asked for it and it is ready.

	// Pinned is the fit to compare with.
	Pinned *Result
	// Trained is the fit of an objective that is no filter, in the fit view.
	// The rest of the result is then that of the square loss.
	Trained *Trained
	// LinearR2 is the leave-one-out R² of a linear fit, as a yardstick.
	LinearR2     float64
	Rules        []Rule
	Coefficients []CoefficientPath
	Map          *WidthMap
	Survey       Survey
	Study        Study

	state *State
}

// Result returns the latest picture, or nil if there is none yet.
//
// Deprecated: Use [Exploration.State].
func (e *Exploration) Result() *Result {
	if e.state == nil || e.scene.Path.Recursion != nil {
		return nil
	}
	return resultOf(e.state)
}

// resultWatcher watches an exploration until something else does, so that a [Result] has what the settings' view showed.
type resultWatcher struct{}

func (resultWatcher) NeedsSpectrum(s Settings) bool { return s.View != FitView && s.View != DataView }

func (resultWatcher) Look(s *State) {
	if cmp.Or(s.Baseline, s).Path.Spectrum != nil {
		resultOf(s)
	}
}

func resultOf(s *State) *Result {
	view, usual := s.Settings.View, s
	var trained *Trained
	switch {
	case s.Baseline != nil:
		usual = s.Baseline.atGamma(s.Settings)
		if view == FitView {
			trained = trainedOf(s)
		}
	case view == ResidualsView:
		s.Correlation()
	case view == FitView && (len(s.Data.Inputs) > 1 || s.Data.Response.TwoValued):
		s.Details()
	}
	r := fitResult(usual)
	r.Trained, r.LinearR2, r.Notes, r.Study.Page = trained, s.LinearR2(), s.Notes(), s.Settings.Shown()
	if s.Pinned != nil {
		r.Pinned = fitResult(s.Pinned)
	}
	switch view {
	case PathView:
		r.Rules = each(s.Rules(), func(r analysis.Rule) Rule { return Rule{Pick(r.Pick), r.Heights, r.HeldOutMSE} })
		r.Coefficients = each(s.Coefficients(), func(c analysis.CoefficientPath) CoefficientPath { return CoefficientPath(c) })
	case MapView:
		if m := s.Map(); m != nil {
			r.Map = &WidthMap{m.By, m.Widths, m.Gammas, m.Scores, Pin{Width: m.BestWidth, Gamma: m.BestGamma}, m.BestScore, m.FlatScore, m.Done, m.Approximate}
		}
	case KernelView, TheoryView:
		r.Study.fill(s)
	case DataView:
		r.Survey = Survey{each(s.Profiles(), profileOf), s.Ranking()}
	default:
	}
	r.Stale = s.Stale
	return r
}

// atGamma returns a spectral state at the γ that some settings give, if they give one.
func (s State) atGamma(settings Settings) *State {
	shot := s.Shot
	if gamma, given := settings.Gamma.Value(); given {
		if solved, err := (analysis.Solving{Path: s.Path, Gamma: gamma}).Run(context.Background(), nil); err == nil {
			shot.Solved = solved
			shot.Drawn, _ = analysis.Drawing{Viewport: s.Viewport, Fit: solved}.Run(context.Background(), nil)
		}
	}
	s.State = shot.State(nil)
	s.Asked = settings.asked()
	return &s
}

// fitResult returns the result of a spectral state, without its analyses.
func fitResult(s *State) *Result {
	r := &Result{
		Estimate: estimateOf(s), Data: s.Data, Solution: solutionOf(s.Data, s.Path), Pick: Pick(s.Scores.Pick), Noise: s.Scores.Noise,
		Path:    each(s.Scores.Steps, func(step Step) solver.Step { return step.Step }),
		Preview: s.Path.Preview, Frame: Frame(s.Viewport.Frame), LinearR2: math.NaN(), state: s,
	}
	if s.Data.HeldOut != nil {
		r.HeldOut = each(s.Scores.Steps, func(step Step) float64 { return step.HeldOutMSE })
	}
	return r
}

// Picture returns the fit as it is drawn.
func (r *Result) Picture() Picture {
	p := r.state.Picture()
	p.Mean, p.SD = slices.Clone(p.Mean), slices.Clone(p.SD)
	return p
}

// Mode returns, at the points of the [Picture], the eigenfunction of a mode
// (counted from 0) and the fit summed up to and including that mode.
func (r *Result) Mode(j int) (eigenfunction, partial []float64) { return r.state.Mode(j) }

// Components returns a fixed sample of the rows, and their coordinates along two modes in the kernel's space.
func (r *Result) Components(first, second int) (sample *Data, x, y []float64) {
	rows, x, y := r.state.Components(first, second)
	return r.Data.part(rows), x, y
}

// Details returns the fit row by row: at every row once the keys have rested, and until then at a sample.
func (r *Result) Details() *Details { return r.state.Details() }

// A Pick is the γ that a selector chooses.
//
// Deprecated: Use [Exploration.State].
type Pick struct {
	solver.Choice
	// By is the selector that was asked. If Missing is set it has no answer,
	// and the choice is that of leave-one-out.
	By      solver.Selector
	Missing bool
}

// Doubt says in a few words what is amiss with a pick, if anything is.
func (p Pick) Doubt() string { return fit.Pick(p).Doubt() }

// A Rule is one selector's view of the path.
//
// Deprecated: Use [Exploration.State].
type Rule struct {
	Pick
	// Heights holds what the selector minimizes at each γ of the path, scaled
	// to run from 0 at its pick to 1. Where it is higher or not finite, it is NaN.
	Heights []float64
	// HeldOutMSE is the error of its pick on the held-out rows, or NaN.
	HeldOutMSE float64
}

// A CoefficientPath is one coefficient of the fit at each γ of the path.
//
// Deprecated: Use [Exploration.State].
type CoefficientPath struct {
	Name   string
	Values []float64
}

// A WidthMap is a selector's score over width × γ. It is filled in one width at
// a time, coarse to fine; each stage is a new, immutable value.
//
// Deprecated: Use [Exploration.State].
type WidthMap struct {
	// By is the selector whose score it is.
	By solver.Selector
	// Widths and Gammas rise, evenly in the logarithm.
	Widths, Gammas []float64
	// Scores holds the root of the score for each width in turn, at each γ.
	// A width that has not been computed repeats the nearest that has.
	Scores []float64
	// Best is the cell with the least score, BestScore that score, and FlatScore the score of a flat fit.
	Best                 Pin
	BestScore, FlatScore float64
	// Done counts the widths computed. Approximate is whether any of them used a sample or a capped rank.
	Done        int
	Approximate bool
}

// A Survey is what the data view shows. Its parts are nil until they are ready.
//
// Deprecated: Use [Exploration.State].
type Survey struct {
	Profiles []Profile
	Ranking  Ranking
}

// A Curve is the points (X[i], Y[i]) in order. It breaks where Y is NaN, and is empty if it is not known.
//
// Deprecated: Use [Exploration.State].
type Curve struct{ X, Y []float64 }

// A Risk splits a fit's expected squared error on a new row, when the noise is drawn afresh
// and the inputs stay. Without a truth, the noise is an estimate, the variance is taken at the
// rows, and the rest is NaN.
//
// Deprecated: Use [Exploration.State].
type Risk struct {
	Gamma float64
	// Bias is squared. With Variance and Noise it sums to the expected error.
	Bias, Variance, Noise float64
	// Actual is the error of the fit to the noise that was drawn.
	Actual float64
}

// A Study is what one page of the kernel view or the theory view shows.
// Of the parts that are named for pages, only that of its Page is set.
//
// Deprecated: Use [Exploration.State].
type Study struct {
	Page Page
	// Data is what was studied, or nil while the page is on its way.
	Data *Data
	// Absent says why some or all of the page's part is missing, if it is.
	Absent string

	// Along is the input that functions are drawn along, with the others at their
	// medians, and Response the range of the response there.
	Along    Extent
	Response Range
	// Fit is the fit, and Truth the regression function.
	Fit, Truth Curve
	// At is x₀, a value of that input.
	At float64

	// Modified holds K(·, x₀) and K_γ(·, x₀), and the latter's value at x₀.
	Modified struct {
		Kernel, Modified Curve
		Own              float64
	}
	// Fourier holds curves over cycles per unit of the input: p·k̂ at the inputs' mean
	// density p, the share of a wave that the fit keeps, and the amplitudes in the data and the fit.
	Fourier struct{ Transform, Pass, Data, Fit Curve }
	// Gram holds K(uᵢ, uⱼ) and ‖K_uᵢ − K_uⱼ‖ row by row, for so many Rows in their order along the input.
	// FromAt is ‖K_x − K_x₀‖.
	Gram struct {
		Rows              int
		Matrix, Distances []float64
		FromAt            Curve
	}
	// Weights holds some of the units cᵢK(·, uᵢ), and Σ|cᵢ| now and along the path.
	// The sums are estimated from so many Rows, unless that is all of them.
	Weights struct {
		Units []Curve
		Sum   float64
		Sums  Curve
		Rows  int
	}

	// Solutions holds f⁺ and the population solution. Misses are differences from
	// the truth, and errors their sizes in L²(ρ), which are NaN without a truth.
	Solutions struct {
		Pseudo, Population, FitMiss, PopulationMiss Curve
		FitError, PseudoError, PopulationError      float64
		// LeastError is the fit's at the best γ on the path.
		LeastError float64
	}
	// Bias splits the expected squared error, now and at each γ of the path.
	Bias struct {
		Now  Risk
		Path []Risk
	}
	// Mercer holds the eigenvalues and first eigenfunctions of the Gram matrix, and of another
	// to compare with: the operator on so many Nodes or, without a truth, so many of the rows.
	Mercer struct {
		Gram, Other           []float64
		GramModes, OtherModes []Curve
		Nodes                 int
	}
	// Picard holds the partial sums of coefficient²/λ for the truth, the data and the fit.
	// Settled is whether the truth's level off. Rank is the kernel's if it is degenerate, and otherwise 0.
	Picard struct {
		Truth, Data, Fit []float64
		Settled          bool
		Rank             int
	}
	// Limit holds f⁺, its Norm and the Gap ‖f − f⁺‖_K. Gaps and Norms follow the fit over γ, to well below the Least eigenvalue.
	Limit struct {
		Pseudo, Gaps, Norms Curve
		Norm, Gap, Least    float64
	}
	// Stability holds refits after changes in the responses of root mean square Delta. Move is the
	// furthest that they went in the kernel's norm and Bound the furthest possible, now and along the path.
	// PseudoRefits and PseudoBound are those at γ = 0.
	Stability struct {
		Refits, PseudoRefits            []Curve
		Delta, Move, Bound, PseudoBound float64
		Moves, Bounds                   Curve
	}
	// Units holds the objective with 0, 1, 2, … greedy units on so many Rows, and its Minimum.
	Units struct {
		Objectives []float64
		Minimum    float64
		Rows       int
	}
}

func curves(list []analysis.Curve) []Curve {
	return each(list, func(c analysis.Curve) Curve { return c })
}

func (st *Study) fill(s *State) {
	if st.Page == InversePage && s.Settings.Study.Page != InversePage {
		st.Page = SolutionsPage // the first that a Study has
	}
	var on Section
	switch st.Page {
	case ModifiedPage:
		p, section := s.Modified()
		on, st.Modified.Kernel, st.Modified.Modified, st.Modified.Own = section, p.Kernel, p.Modified, p.Own
	case FourierPage:
		p, section := s.Fourier()
		on, st.Fourier.Transform, st.Fourier.Pass, st.Fourier.Data, st.Fourier.Fit = section, p.Transform, p.Pass, p.Data, p.Fit
	case GramPage:
		p, section := s.Gram()
		on, st.Gram.Rows, st.Gram.Matrix, st.Gram.Distances, st.Gram.FromAt = section, p.Rows, p.Matrix, p.Distances, p.FromAt
	case WeightsPage:
		p, section := s.Weights()
		on, st.Weights.Units, st.Weights.Sum, st.Weights.Sums, st.Weights.Rows = section, curves(p.Units), p.Sum, p.Sums, p.Rows
	case SolutionsPage:
		p, section := s.Solutions()
		q := &st.Solutions
		on, q.Pseudo, q.Population, q.FitMiss, q.PopulationMiss = section, p.Pseudo, p.Population, p.FitMiss, p.PopulationMiss
		q.FitError, q.PseudoError, q.PopulationError, q.LeastError = p.FitError, p.PseudoError, p.PopulationError, p.LeastError
	case BiasPage:
		p, section := s.Bias()
		on, st.Bias.Now, st.Bias.Path = section, p.Now, each(p.Path, func(r analysis.Risk) Risk { return r })
	case MercerPage:
		p, section := s.Mercer()
		q := &st.Mercer
		on, q.Gram, q.Other, q.GramModes, q.OtherModes, q.Nodes = section, p.Gram, p.Other, curves(p.GramModes), curves(p.OtherModes), p.Nodes
	case PicardPage:
		st.Picard, on = s.Picard()
	case LimitPage:
		p, section := s.Limit()
		q := &st.Limit
		on, q.Pseudo, q.Gaps, q.Norms, q.Norm, q.Gap, q.Least = section, p.Pseudo, p.Gaps, p.Norms, p.Norm, p.Gap, p.Least
	case StabilityPage:
		p, section := s.Stability()
		q := &st.Stability
		on, q.Refits, q.PseudoRefits, q.Moves, q.Bounds = section, curves(p.Refits), curves(p.PseudoRefits), p.Moves, p.Bounds
		q.Delta, q.Move, q.Bound, q.PseudoBound = p.Delta, p.Move, p.Bound, p.PseudoBound
	case UnitsPage:
		st.Units, on = s.Units()
	default: // a Study has no part for a later page
	}
	if on.Data != nil {
		st.Data, st.Absent, st.Along, st.Response = s.Data.part(on.Data), on.Absent, extentOf(on.Along), on.Response
		st.Fit, st.Truth, st.At = on.Fit, on.Truth, on.At
	}
}
