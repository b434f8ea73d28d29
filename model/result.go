package model

import (
	"context"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/solver"
)

// A Result is the state of an [Exploration] that a view reads. Making one, and
// calling its methods, costs nothing in the number of rows. It belongs to the
// exploration's goroutine.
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

	scene   *scene
	details *Details
}

// Result returns the latest picture, or nil if there is none yet.
func (e *Exploration) Result() *Result {
	if e.scene != nil && e.result == nil {
		e.result = e.newResult()
	}
	return e.result
}

func (e *Exploration) newResult() *Result {
	sc, s := e.scene, e.settings
	r := sc.result(sc.gamma(s))
	var pick *Pick
	if _, given := s.Gamma.Value(); !given && sc.tuning.df == 0 {
		pick = &sc.pick
	}
	r.credit(pick)
	r.Stale = !e.current

	if details, ok := e.details.get(detailsKey{sc.scored, r.Gamma}); ok {
		r.details, r.HeldOutMSE = &details, details.heldOutMSE
		if math.IsNaN(r.LOOMSE) {
			r.LOOMSE = details.looMSE
		}
	}
	if !sc.preview && e.current {
		r.Notes = sc.notesOn(r.Estimate, s, pick, r.details)
	}
	if r.Trained = e.currentTraining(s); r.Trained != nil {
		r.Notes = r.Trained.Notes
	} else if s.Trained() && s.View != FitView && s.View != DataView {
		r.Notes = slices.Concat(r.Notes, []datasets.Note{{Text: "this view shows the square loss; the objective that is set has no spectrum"}})
	}
	if pin := e.pin.last(); pin != nil && pin.data == r.Data && s.Pin != (Pin{}) && pin.spec == s.pinSpec() && pin.Filter == s.PinFilter {
		r.Pinned = pin.result(s.Pin.Gamma)
	}
	if r2, ok := e.linear.get(sc.data); ok {
		r.LinearR2 = r2
	}
	if c, ok := e.rules.get(sc.scored); ok {
		r.Rules, r.Coefficients = c.rules, c.coefficients
	}
	r.Map, r.Survey = e.currentMap(sc.data, s), e.survey(sc.data)
	r.Study = e.study(r)
	return r
}

func (sc *scene) result(gamma float64) *Result {
	fit, err := sc.Spectrum.Fit(gamma)
	if err != nil {
		fit, _ = sc.Spectrum.Fit(sc.open.Gamma) // which has been fitted before
	}
	r := &Result{
		Estimate: Estimate{Fit: fit}, Data: sc.data, Solution: sc.Solution, Path: sc.path, HeldOut: sc.heldOut,
		Pick: sc.pick, Noise: sc.noise, Preview: sc.preview, Frame: sc.lens.frame, LinearR2: math.NaN(), scene: sc,
	}
	r.LOOMSE, r.HeldOutMSE, _ = sc.errorsAt(fit.Gamma)
	return r
}

// Z95 is how many deviations either side of a normal mean hold 95% of it.
const Z95 = 1.96

// A Picture is the fit at evenly spaced points: along one input, or over two,
// row by row from the least of both. Other inputs stay at their medians.
type Picture struct {
	Extents []Extent
	// Response is the range of the response at the rows in the frame.
	Response Range
	// Columns is the number of points along the first input, and Along its value at each point.
	Columns int
	Along   []float64
	// Truth is nil unless the regression function is known.
	Mean, SD, Truth []float64
}

// Picture returns the fit as it is drawn.
func (r *Result) Picture() Picture {
	p := r.scene.lens.picture()
	p.Mean, p.SD = r.scene.lens.probe.Predict(r.Fit)
	return p
}

// picture returns a picture with no fit in it yet.
func (l *lens) picture() Picture {
	p := Picture{Extents: l.extents, Response: l.response, Columns: len(l.along), Along: l.along, Truth: l.truth}
	if len(p.Extents) == 2 {
		p.Columns = surfaceColumns
	}
	return p
}

// Mode returns, at the points of the [Picture], the eigenfunction of a mode
// (counted from 0) and the fit summed up to and including that mode.
func (r *Result) Mode(j int) (eigenfunction, partial []float64) {
	probe := r.scene.lens.probe
	return probe.Mode(j), probe.Partial(r.Fit, j+1)
}

// Components returns a fixed sample of the rows, and their coordinates along two modes in the kernel's space.
func (r *Result) Components(first, second int) (sample *Data, x, y []float64) {
	sc := r.scene
	return sc.sample, sc.Spectrum.Component(first, sc.sampled), sc.Spectrum.Component(second, sc.sampled)
}

// Details returns the fit row by row: at every row once the keys have rested, and until then at a sample.
func (r *Result) Details() *Details {
	if sc := r.scene; r.details == nil {
		details := newDetails(sc.sample, r.RowsAt(sc.sampled), sc.sample == sc.Data)
		r.details = &details
	}
	return r.details
}

type detailsKey struct {
	solution *scored
	gamma    float64
}

// needDetails asks for a pass over every row, if anything on show depends on one.
func (e *Exploration) needDetails(s Settings) {
	sc, gamma := e.scene, e.scene.gamma(s)
	_, _, onPath := sc.errorsAt(gamma)
	perRow := s.View == FitView && (len(sc.Data.Inputs) > 1 || sc.Data.Response.TwoValued) && sc.sample != sc.Data
	key := detailsKey{sc.scored, gamma}
	if _, held := e.details.get(key); !held {
		e.details.answer = nil // so that a sweep past its γ draws the sample like any other
	}
	if onPath && !perRow && s.View != ResidualsView && s.Gamma.mode == fixed {
		return
	}
	e.details.need(&e.queue, key, func(ctx context.Context, _ Reporter) (Details, error) {
		fit, err := sc.Spectrum.Fit(gamma)
		if err != nil {
			return Details{}, err
		}
		details, err := sc.details(ctx, fit)
		if err != nil {
			return Details{}, err
		}
		return details.drawable(), nil
	})
}
