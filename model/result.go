package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// sampleRows is how many rows the per-row panels draw while γ is moving.
const sampleRows = 300

// A Result is the state of an [Exploration] that a view reads.
// Making one, and calling its methods, costs nothing in the number of rows.
type Result struct {
	Estimate
	Data     *Data
	Solution *Solution
	// Path holds the scores along the grid of γ, and Pick the best of them.
	Path []solver.Step
	Pick solver.Choice
	// Preview is whether the solution is a quick stand-in for one that is on its way.
	// Stale is whether it answers earlier settings.
	Preview, Stale bool
	// Frame is the part of the inputs' range that is drawn.
	Frame Frame
	// Pinned is the fit to compare with, if there is one.
	Pinned *Result

	lens    *lens
	details *details
}

// Result returns the latest picture, or nil if there is none yet.
func (e *Exploration) Result() *Result {
	if e.scene == nil {
		return nil
	}
	r := e.scene.result(e.settings.Gamma)
	r.Stale = !e.current
	if found := e.details.answer; found != nil && found.key.solution == e.scene.scored && found.key.gamma == r.Gamma {
		r.details = &found.value
		if _, onPath := e.scene.looAt(r.Gamma); !onPath {
			r.LOOMSE = found.value.loo
		}
	}
	if pin := e.pin.last(); pin != nil && pin.data == r.Data && pin.Width == e.settings.Pin.Width {
		r.Pinned = pin.result(Fixed(e.settings.Pin.Gamma))
	}
	return r
}

func (sc *scene) result(dial Dial) *Result {
	r := &Result{Data: sc.data, Solution: sc.Solution, Path: sc.path, Pick: sc.pick, Preview: sc.preview, Frame: sc.lens.frame, lens: sc.lens}
	var err error
	if gamma, given := dial.Value(); given {
		loo, _ := sc.looAt(gamma)
		r.Estimate, err = sc.estimateAt(gamma, loo)
	}
	if r.Fit == nil || err != nil {
		r.Estimate, _ = sc.estimateFrom(sc.pick) // the pick is a γ that has been fitted before
	}
	if sc.preview {
		r.Notes = nil
	}
	return r
}

// looAt looks the leave-one-out error up on the path.
func (sc *scene) looAt(gamma float64) (loo float64, found bool) {
	if gamma == sc.pick.Gamma {
		return sc.pick.LOOMSE, true
	}
	i, found := slices.BinarySearchFunc(sc.path, gamma, func(s solver.Step, gamma float64) int { return cmp.Compare(s.Gamma, gamma) })
	if !found {
		return math.NaN(), false
	}
	return sc.path[i].LOOMSE, true
}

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
	p := Picture{Extents: r.lens.extents, Response: r.lens.response, Columns: len(r.lens.along), Along: r.lens.along, Truth: r.lens.truth}
	if len(p.Extents) == 2 {
		p.Columns = surfaceColumns
	}
	p.Mean, p.SD = r.lens.probe.Predict(r.Fit)
	return p
}

// Predictions sets leave-one-out predictions beside what was observed.
type Predictions struct {
	Observed, Predicted []float64
	// ErrorRate is the share that fall on the wrong side, if the response is two-valued.
	ErrorRate float64
	// Whole is whether every row is there. While γ moves, a fixed sample is.
	Whole bool
}

// Predictions returns the leave-one-out predictions.
func (r *Result) Predictions() Predictions {
	if r.details != nil {
		return r.details.predictions
	}
	d := r.Solution.Data
	rows := spreadRows(d.Rows(), sampleRows)
	return predictions(d.Response.keep(rows), r.RowsAt(rows), len(rows) == d.Rows())
}

func predictions(response Variable, rows solver.Rows, whole bool) Predictions {
	predicted := floats.SubTo(make([]float64, len(response.Values)), response.Values, rows.LOOResidual)
	return Predictions{response.Values, predicted, response.ErrorRate(rows.LOOResidual), whole}
}

// details is what takes a pass over every row, and so waits until the keys rest.
type details struct {
	loo         float64
	predictions Predictions
}

type detailsKey struct {
	solution *scored
	gamma    float64
}

func (e *Exploration) needDetails(s Settings) {
	sc, gamma := e.scene, e.scene.gamma(s)
	_, onPath := sc.looAt(gamma)
	perRow := len(sc.Data.Inputs) > 1 || sc.Data.Response.TwoValued
	if onPath && (!perRow || sc.Data.Rows() <= sampleRows) {
		return
	}
	e.details.need(&e.queue, detailsKey{sc.scored, gamma}, func(ctx context.Context, _ Reporter) (details, error) {
		fit, err := sc.Spectrum.Fit(gamma)
		if err != nil {
			return details{}, err
		}
		rows, err := fit.Rows(ctx)
		if err != nil {
			return details{}, err
		}
		loo := floats.Dot(rows.LOOResidual, rows.LOOResidual) / float64(sc.Data.Rows())
		return details{loo, predictions(sc.Data.Response, rows, true)}, nil
	})
}
