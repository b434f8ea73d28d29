package analysis

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file takes a fit along one input apart, by its kernel's terms.

// Parts are a fit's at the points of a viewport. They sum to it.
type Parts struct {
	// Along is nil while they are on their way.
	Along []float64
	// Trend holds the intercept too. Wander is what varies over short ranges; its Mean is nil if there is none.
	Trend, Wander Part
	Seasons       []Part
}

// A Part is the share of some terms.
type Part struct {
	Name string
	Mean []float64
	// Range holds it at the path's own γ.
	Range Range
}

// A Rate is the slope of a fit's trend at the points of a viewport, in the response's units for each Per.
type Rate struct {
	// Along is nil while it is on its way, or if there is none.
	Along, Mean, SD []float64
	Range           Range
	// Per names a length of time, or is empty for one unit of the input. OfTrend is whether the fit has other parts too.
	Per     string
	OfTrend bool
	// Rough is whether the fit has corners, and so no rate.
	Rough bool
}

// A makeup is a kernel's terms, grouped.
type makeup struct {
	trend, wander []solver.Formula
	seasons       []solver.Formula
}

// makeupOf takes for the trend every smooth term that reaches over a fair share of the data, or failing that the one that reaches furthest.
func makeupOf(p *fit.Path) (m makeup) {
	furthest, most := -1, math.Inf(-1)
	for _, term := range p.Kernel.Terms() {
		switch kept := keptOver(p, term, fair); {
		case term.Periods() != nil:
			m.seasons = append(m.seasons, term)
		case reachesFar(p, term) && !term.Traits().Rough:
			m.trend = append(m.trend, term)
		default:
			if m.wander = append(m.wander, term); kept > most {
				furthest, most = len(m.wander)-1, kept
			}
		}
	}
	if m.trend == nil && furthest >= 0 {
		m.trend, m.wander = m.wander[furthest:furthest+1], slices.Delete(slices.Clone(m.wander), furthest, furthest+1)
	}
	return m
}

// fair is the share of the data's range that a trend must reach over.
const fair = 0.02

func reachesFar(p *fit.Path, term solver.Formula) bool { return keptOver(p, term, fair) > 0.75 }

// keptOver returns a term's correlation between two points that are a share of the data's range apart.
func keptOver(p *fit.Path, term solver.Formula, share float64) float64 {
	input := p.Data.Inputs[0]
	x := p.Data.Design.Encode([][]float64{{input.Max, input.Max - share*(input.Max-input.Min)}})
	k, err := sumOf(p, term)
	if err != nil {
		return 0
	}
	gram, err := solver.Gram(k, x, x)
	if err != nil || !term.Traits().Stationary {
		return 1
	}
	return gram.At(0, 1) / gram.At(0, 0)
}

// sumOf returns the kernel of some of a path's terms.
func sumOf(p *fit.Path, terms ...solver.Formula) (solver.Kernel, error) {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = term.String()
	}
	sum, err := solver.ParseFormula(strings.Join(texts, " + "))
	if err != nil {
		return nil, err
	}
	part := p.Problem
	part.Kernel = sum
	return part.Bind()
}

// A dissection is readings at the points of a viewport, ready for any γ.
type dissection struct {
	Scene
	read fit.Reader
	// own holds them at the path's own γ.
	own []fit.Values
}

func dissect(ctx context.Context, sc Scene, readings []solver.Reading) (*dissection, error) {
	read, err := sc.Path.Read(ctx, sc.ready(), readings...)
	if err != nil {
		return nil, err
	}
	own, err := sc.Path.Fit(ctx, sc.Scores.Open.Gamma)
	if err != nil {
		return nil, err
	}
	d := &dissection{Scene: sc, read: read}
	d.own, err = read(ctx, own)
	return d, err
}

// A rereading asks for a dissection at a γ that it does not have ready. T gives each kind a slot of its own.
type rereading[T any] struct {
	*dissection
	solved *fit.Fit
}

func (t rereading[T]) Run(ctx context.Context, _ jobs.Reporter) ([]fit.Values, error) {
	return t.read(ctx, *t.solved)
}

// valuesOf returns a dissection at the state's γ. Until that is at hand it returns it at its own, and the state is stale.
func valuesOf[T any](s *State, d *dissection) []fit.Values {
	switch {
	case d.Path != s.Path:
	case d.Quick(s.Gamma):
		values, _ := d.read(context.Background(), s.Fit) // which does no work that could fail
		return values
	default:
		if values, ok := Ask(s, rereading[T]{d, s.Solved}); ok {
			return values
		}
	}
	s.Stale = true
	return d.own
}

func rangeOf(values ...float64) Range { return Range{floats.Min(values), floats.Max(values)} }

type parting struct{ Scene }

type parted struct {
	*dissection
	makeup
}

// Run reads the whole, each season, and then any wander.
func (t parting) Run(ctx context.Context, report jobs.Reporter) (_ parted, err error) {
	report.On("taking the fit apart")(0)
	found := parted{makeup: makeupOf(t.Path)}
	readings, groups := []solver.Reading{{Points: t.Viewport.x}}, slices.Collect(slices.Chunk(found.seasons, 1))
	if len(found.wander) > 0 {
		groups = append(groups, found.wander)
	}
	for _, terms := range groups {
		part, err := sumOf(t.Path, terms...)
		if err != nil {
			return found, err
		}
		readings = append(readings, solver.Reading{Points: t.Viewport.x, Part: part})
	}
	found.dissection, err = dissect(ctx, t.Scene, readings)
	return found, err
}

// parts gives the trend whatever the others leave, and their levels too, which the data cannot tell from its own.
func (p parted) parts(values []fit.Values) (all []Part) {
	along, input := p.Viewport.Along, p.Path.Data.Inputs[0]
	from, _ := slices.BinarySearch(along, input.Min)
	to, _ := slices.BinarySearch(along, input.Max)
	all = append(all, Part{Name: "trend", Mean: slices.Clone(values[0].Mean)})
	for i, v := range values[1:] {
		part := Part{Name: "wander", Mean: slices.Clone(v.Mean)}
		if i < len(p.seasons) {
			period := p.seasons[i].Periods()[0]
			if part.Name = p.Path.Data.Season(period); to > from && along[to-1]-along[from] > 3*period {
				floats.AddConst(-floats.Sum(v.Mean[from:to])/float64(to-from), part.Mean)
			}
		}
		floats.Sub(all[0].Mean, part.Mean)
		all = append(all, part)
	}
	return all
}

// Parts returns those of a fit along one input, whose link must be direct.
func (s *State) Parts() Parts {
	if s.Scores == nil {
		return Parts{}
	}
	p := latestOn(s, s.desk.Current, parting{s.Scene})
	if p.dissection == nil {
		return Parts{}
	}
	all, own := p.parts(valuesOf[parting](s, p.dissection)), p.parts(p.own)
	for i := range all {
		all[i].Range = rangeOf(own[i].Mean...)
	}
	parts := Parts{Along: p.Viewport.Along, Trend: all[0], Seasons: all[1 : 1+len(p.seasons)]}
	if len(p.wander) > 0 {
		parts.Wander = all[len(all)-1]
	}
	return parts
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
	d, m, along := t.Path.Data, makeupOf(t.Path), t.Viewport.Along
	terms := m.trend
	if found.blank.OfTrend = terms != nil && len(m.seasons)+len(m.wander) > 0; terms == nil {
		terms = m.seasons
	}
	if found.blank.Rough = slices.ContainsFunc(terms, func(f solver.Formula) bool { return f.Traits().Rough }); found.blank.Rough {
		return found, nil
	}
	part, err := sumOf(t.Path, terms...)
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
	if slices.ContainsFunc(terms, func(f solver.Formula) bool { return f.Periods() != nil || !reachesFar(t.Path, f) }) {
		step = min(step, 0.02*d.Design.Radius/t.Scores.Pick.DF)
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
	if s.Scores == nil || s.Link() != fit.Direct {
		return Rate{}
	}
	d := latestOn(s, s.desk.Current, differentiating{s.Scene})
	r := d.blank
	if d.dissection == nil {
		return r
	}
	scaled := func(values []float64) []float64 { return floats.MulTo(make([]float64, len(values)), values, d.factors) }
	now, mean, sd := valuesOf[differentiating](s, d.dissection)[0], scaled(d.own[0].Mean), scaled(d.own[0].SD)
	r.Along, r.Mean, r.SD, r.Range = d.Viewport.Along, scaled(now.Mean), scaled(now.SD), rangeOf(append(mean, 0)...)
	if slices.Sort(sd); sd[len(sd)/2] > 0 {
		r.Range = Range{min(floats.Min(mean)-2*sd[len(sd)/2], 0), max(floats.Max(mean)+2*sd[len(sd)/2], 0)}
	}
	return r
}
