package tune

import (
	"context"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file looks at what a learned kernel leaves, and chooses the loss and the noise to suit that.

// Open says what a learning may choose besides the inputs and the kernel.
type Open struct{ Loss, Noise, ResponseScale, Discount, Intercept bool }

// review returns what was learned with the loss, the noise and the response's scale that suit it.
func (t Learning) review(ctx context.Context, learned Learned, again func(Learning) (Learned, error)) (Learned, error) {
	y := without(t.Data, slices.Collect(learned.Discount.All())).Response
	if y.IsClasses() && !t.Forecasting {
		if t.Open.ResponseScale {
			learned.ResponseScale = data.Probability
			learned.chose("gave the classes probabilities")
		}
		return learned, nil
	}
	learned, err := t.reviewResiduals(ctx, learned, again)
	if !t.Open.ResponseScale || learned.ResponseScale != data.AsItIs || learned.Log || y.Min < 0 || y.Logged || y.Kind != datasets.Number {
		return learned, err
	}
	if t.Forecasting { // which may go far from the data, and says so if it reaches 0
		learned.ResponseScale = data.Nonnegative
	} else if y.Min < 4*math.Sqrt(learned.looMSE) && (y.Whole() || y.Min == 0) {
		learned.ResponseScale = data.Nonnegative
		learned.chose("kept predictions at 0 or above")
	}
	return learned, err
}

// reviewResiduals returns what was learned with a robust loss if there are gross outliers, or else with an estimate of the noise if that is plainly uneven.
func (t Learning) reviewResiduals(ctx context.Context, learned Learned, again func(Learning) (Learned, error)) (Learned, error) {
	if !t.Open.Loss && !t.Open.Noise || t.Forecasting || learned.Objective != nil || learned.pilotWidth == 0 || learned.series && t.Data.Rows() > solver.UncappedRows { // which must keep its recursion
		return learned, nil
	}
	rows, err := t.pilot(ctx, learned)
	if err != nil {
		return learned, ctx.Err() // the fit itself will say what is amiss
	}
	if t.Open.Loss && rows.Outliers > 0 {
		t.Objective = fit.Robust()
		if learned, err = again(t); err != nil {
			return learned, err
		}
		learned.discountBy(t.Objective, rows.Outliers)
	} else if t.Open.Noise && rows.Uneven > 0 {
		learned.Uneven = true
		learned.chose("estimated the noise for the band")
	}
	return learned, nil
}

// problemOf returns the problem with what was learned, at the width that was tuned.
func (t Learning) problemOf(learned Learned) (p fit.Problem, err error) {
	p = t.Problem
	p.Data, err = t.Data.Reselect(learned.spec(t.Data))
	p.Kernel = learned.Kernel
	return p.At(learned.pilotWidth), err
}

// pilot returns the rows of the square loss' fit with what was learned.
func (t Learning) pilot(ctx context.Context, learned Learned) (*fit.Details, error) {
	p, err := t.problemOf(learned)
	if err != nil {
		return nil, err
	}
	path, f, err := likeliestFit(ctx, t.Machine, pilotOf(p))
	if err != nil {
		return nil, err
	}
	step := f.Result().Step
	step.ErrorEstimate = step.ErrorBound // which is not worth tightening
	return fit.DetailsOf(ctx, path, f, step, nil)
}

// pilotRows is the size of a sample that is quick to fit at a capped rank.
const pilotRows, pilotBytes = 4000, 32 << 20

// pilotOf returns a problem that is quick to look at: of many rows a sample, at a capped rank.
func pilotOf(p fit.Problem) fit.Problem {
	const sampleRank = 500
	if p.Data.Rows() <= mostRows {
		return p
	}
	return p.On(p.Data.Thinned(pilotRows)).Capped(sampleRank)
}

// likeliestFit returns the square loss' path, and its fit of the greatest evidence.
func likeliestFit(ctx context.Context, m fit.Machine, p fit.Problem) (fit.Path, fit.Fit, error) {
	path, err := fit.Request{Machine: m, Problem: p, Method: fit.Usual(solver.Filter{})}.Run(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	scores, err := fit.Scoring{Path: path, Rule: fit.Likeliest}.Run(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	f, err := path.Fit(ctx, scores.Pick.Gamma)
	return path, f, err
}

// spec returns d's, with the changes that were learned.
func (l Learned) spec(d *data.Data) data.Spec {
	s := d.Spec
	if l.X != nil {
		s.X, s.Y = l.X, d.Table.Columns[d.Response.Column].Name
	}
	s.BareText, s.Widths, s.Warps = s.BareText || l.BareText, l.Widths, l.Warps
	s.ResponseScale = max(s.ResponseScale, l.ResponseScale)
	return s
}
