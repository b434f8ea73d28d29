package analysis

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file takes a fit along one input apart, by its kernel's terms.

// Parts are a fit's at the points of a viewport. They sum to it.
type Parts struct {
	// Along is nil while they are on their way.
	Along []float64
	// Trend holds the intercept too. ShortTerm is what varies over short ranges; its Mean is nil if there is none.
	Trend, ShortTerm Part
	Seasons          []Part
}

// A Part is the share of some terms.
type Part struct {
	Name string
	Mean []float64
	// Range holds it at the path's own γ.
	Range Range
}

// A makeup is a kernel's terms, grouped.
type makeup struct {
	trend, shortTerm []solver.Formula
	seasons          []solver.Formula
}

// makeupOf takes for the trend every smooth term that reaches over a fair share of the data, or failing that the one that reaches furthest.
func makeupOf(p fit.Problem) (m makeup) {
	furthest, most := -1, math.Inf(-1)
	for _, term := range p.Kernel.Terms() {
		kept := keptOver(p, term, fair)
		switch {
		case term.Periods() != nil || term.Traits().Calendar:
			m.seasons = append(m.seasons, term)
		case reachesFar(p, term) && !term.Traits().Rough:
			m.trend = append(m.trend, term)
		default:
			m.shortTerm = append(m.shortTerm, term)
			if kept > most {
				furthest, most = len(m.shortTerm)-1, kept
			}
		}
	}
	if m.trend == nil && furthest >= 0 {
		m.trend, m.shortTerm = m.shortTerm[furthest:furthest+1], slices.Delete(slices.Clone(m.shortTerm), furthest, furthest+1)
	}
	return m
}

// fair is the share of the data's range that a trend must reach over.
const fair = 0.02

func reachesFar(p fit.Problem, term solver.Formula) bool { return keptOver(p, term, fair) > 0.75 }

// keptOver returns a term's correlation between two points that are a share of the data's range apart.
func keptOver(p fit.Problem, term solver.Formula, share float64) float64 {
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
func sumOf(p fit.Problem, terms ...solver.Formula) (solver.Kernel, error) {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = term.String()
	}
	sum, err := solver.ParseFormula(strings.Join(texts, " + "))
	if err != nil {
		return nil, err
	}
	p.Kernel = sum
	return p.Bind()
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
	solved fit.Fit
}

func (t rereading[T]) Run(ctx context.Context, _ jobs.Reporter) ([]fit.Values, error) {
	return t.read(ctx, t.solved)
}

// valuesOf returns a dissection at the state's γ. Until that is at hand it returns it at its own, and the state is stale.
func valuesOf[T any](s *State, d *dissection) []fit.Values {
	switch {
	case d.Path != s.Path:
	case d.Quick(s.Gamma):
		values, _ := d.read(context.Background(), s.Fit) // which does no work that could fail
		return values
	default:
		if values, ok := ask(s, rereading[T]{d, s.Fit}); ok {
			return values
		}
	}
	s.markStale()
	return d.own
}

func rangeOf(values ...float64) Range { return Range{floats.Min(values), floats.Max(values)} }

type parting struct{ Scene }

type parted struct {
	*dissection
	makeup
}

// Run reads the whole, each season, and then any short-term variation.
func (t parting) Run(ctx context.Context, report jobs.Reporter) (_ parted, err error) {
	report.On("taking the fit apart")(0)
	found := parted{makeup: makeupOf(t.Path.Problem())}
	readings, groups := []solver.Reading{{Points: t.Viewport.x}}, slices.Collect(slices.Chunk(found.seasons, 1))
	if len(found.shortTerm) > 0 {
		groups = append(groups, found.shortTerm)
	}
	for _, terms := range groups {
		part, err := sumOf(t.Path.Problem(), terms...)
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
	along, input := p.Viewport.Along, p.Path.Problem().Data.Inputs[0]
	from, _ := slices.BinarySearch(along, input.Min)
	to, _ := slices.BinarySearch(along, input.Max)
	all = append(all, Part{Name: "trend", Mean: slices.Clone(values[0].Mean)})
	for i, v := range values[1:] {
		part := Part{Name: "short-term variation", Mean: slices.Clone(v.Mean)}
		if i < len(p.seasons) && p.seasons[i].Periods() == nil {
			part.Name = "calendar effects"
		} else if i < len(p.seasons) {
			period := p.seasons[i].Periods()[0]
			part.Name = p.Path.Problem().Data.Season(period)
			if to > from && along[to-1]-along[from] > 3*period {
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
	p := latestOn(s, s.cache.Current && !s.Scores.Pending, parting{s.Scene})
	if p.dissection == nil {
		return Parts{}
	}
	all, own := p.parts(valuesOf[parting](s, p.dissection)), p.parts(p.own)
	for i := range all {
		all[i].Range = rangeOf(own[i].Mean...)
	}
	parts := Parts{Along: p.Viewport.Along, Trend: all[0], Seasons: all[1 : 1+len(p.seasons)]}
	if len(p.shortTerm) > 0 {
		parts.ShortTerm = all[len(all)-1]
	}
	return parts
}
