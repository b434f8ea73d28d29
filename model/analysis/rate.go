package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Rate is the slope of a fit's trend at the points of a viewport, in the response's units for each Per.
type Rate struct {
	// Along is nil while it is on its way, or if there is none. SD is empty if the fit has no band.
	Along, Mean, SD []float64
	Range           Range
	// Per names a length of time, or is empty for one unit of the input. OfTrend is whether the fit has other parts too.
	Per     string
	OfTrend bool
	// Rough is whether the fit has corners, and so no rate.
	Rough bool
}

type differentiating struct{ Scene }

type differentiated struct {
	*dissection
	blank Rate
	// factors turn a slope along the scaled input into the rate, at each point.
	factors []float64
}

func (t differentiating) Run(ctx context.Context, report jobs.Reporter) (found differentiated, err error) {
	report.On("working out the rate")(0)
	d, m, along := t.Path.Problem().Data, makeupOf(t.Path.Problem()), t.Viewport.Along
	terms := slices.DeleteFunc(m.trend, func(f solver.Formula) bool { return f.Traits().Jumps }) // a shift of level has no rate
	found.blank.OfTrend = len(terms) > 0 && len(m.seasons)+len(m.shortTerm) > 0
	if len(terms) == 0 {
		terms = m.seasons
	}
	if found.blank.Rough = len(terms) == 0 || slices.ContainsFunc(terms, func(f solver.Formula) bool { return f.Traits().Rough || f.Traits().Jumps }); found.blank.Rough {
		return found, nil
	}
	part, err := sumOf(t.Path.Problem(), terms...)
	if err != nil {
		return found, err
	}
	input := d.Inputs[0]
	name, per := ratePer(input)
	found.blank.Per = name
	h := 1e-6 * (input.Max - input.Min)
	before, after := slices.Clone(along), slices.Clone(along)
	floats.AddConst(-h, before)
	floats.AddConst(h, after)
	found.factors = floats.SubTo(before, mat.Col(nil, 0, d.Design.Encode([][]float64{after})), mat.Col(nil, 0, d.Design.Encode([][]float64{before})))
	floats.Scale(per/(2*h), found.factors)
	step := 0.002 * d.Design.Radius // a finer one would lose in rounding what a trend shares with the other parts, and so its band
	detail := t.Scores.Pick.DF
	if math.IsNaN(detail) {
		detail = float64(d.Rows())
	}
	if slices.ContainsFunc(terms, func(f solver.Formula) bool { return f.Periods() != nil || !reachesFar(t.Path.Problem(), f) }) {
		step = min(step, 0.02*d.Design.Radius/detail)
	}
	found.dissection, err = dissect(ctx, t.Scene, []solver.Reading{{Points: t.Viewport.x, Part: part, Step: step}})
	return found, err
}

// ratePer returns the length that suits a rate along an input, and its name.
func ratePer(v data.Variable) (name string, length float64) {
	switch span := v.Max - v.Min; {
	case v.InYears():
		return "year", 1
	case v.Kind != datasets.Time:
		return "", 1
	case span > 2*data.Year:
		return "year", data.Year
	case span > 3*data.Day:
		return "day", data.Day
	case span > 3*data.Hour:
		return "hour", data.Hour
	default:
		return "second", 1
	}
}

// Rate returns that of a fit along one input, if its link is direct.
func (s *State) Rate() Rate {
	if s.Link != fit.Direct {
		return Rate{}
	}
	d := latestOn(s, s.cache.Current && !s.Scores.Pending, differentiating{s.Scene})
	r := d.blank
	if d.dissection == nil {
		return r
	}
	scaled := func(values []float64) []float64 {
		return floats.MulTo(make([]float64, len(values)), values, d.factors[:len(values)])
	}
	now, mean, sd := valuesOf[differentiating](s, d.dissection)[0], scaled(d.own[0].Mean), scaled(d.own[0].SD)
	r.Along, r.Mean, r.SD, r.Range = d.Viewport.Along, scaled(now.Mean), scaled(now.SD), rangeOf(append(mean, 0)...)
	slices.Sort(sd)
	if len(sd) > 0 && sd[len(sd)/2] > 0 {
		r.Range = Range{min(floats.Min(mean)-2*sd[len(sd)/2], 0), max(floats.Max(mean)+2*sd[len(sd)/2], 0)}
	}
	return r
}
