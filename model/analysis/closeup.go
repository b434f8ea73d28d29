package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Tracing asks for one input's effect and its slope, at some of its values.
type Tracing struct {
	Path  *fit.Path
	Input int
	At    []float64
}

// A Trace gives the effect and the slope of any of the path's fits. The slope is NaN for text.
type Trace func(fit.Fit) (effect, slope Profile)

// Run prepares the trace.
func (t Tracing) Run(ctx context.Context, report jobs.Reporter) (Trace, error) {
	a, n, text := averagerOf(t.Path), len(t.At), t.Path.Data.Inputs[t.Input].Kind == datasets.Text
	count := 2 * n
	if text {
		count = n
	}
	probe, err := a.probe(ctx, count, func(i int) solver.Functional {
		report.On(weighingTask)(float64(i) / float64(count))
		if i < n {
			return a.mean(setting{t.Input, t.At[i]})
		}
		return a.slope(t.Input, setting{t.Input, t.At[i-n]})
	})
	blank, none := a.blankProfile(t.Input, t.At), slices.Repeat([]float64{math.NaN()}, n)
	return func(f fit.Fit) (effect, slope Profile) {
		mean, sd := sumsAt(probe, f)
		effect, slope = blank, Profile{At: t.At, Mean: mean[n:], SD: sd[n:]}
		if effect.Mean, effect.SD = mean[:n], sd[:n]; text {
			slope.Mean, slope.SD = none, none
		}
		return effect, slope
	}, err
}

// A Closeup is one input's effect in detail.
type Closeup struct {
	// Data is what it is of, or nil while it is on its way. Index is the input's among its.
	Data          *data.Data
	Index         int
	Effect, Slope Profile
	// SlopeRange holds the slope at the path's own γ.
	SlopeRange Range
}

// closeupStations is about how many values of an input a closeup has.
const closeupStations = 48

type closing struct {
	path  *fit.Path
	gamma float64
	input int
}

type closed struct {
	blank Closeup
	trace Trace
	on    footing
}

func (t closing) Run(ctx context.Context, report jobs.Reporter) (closed, error) {
	d := t.path.Asked.Data
	trace, err := Tracing{t.path, t.input, stations(d.Inputs[t.input], max(closeupStations, 480/len(d.Inputs)/len(d.Inputs)))}.Run(ctx, report)
	if err != nil {
		return closed{}, err
	}
	on, err := footingAt(ctx, t.path, t.gamma)
	if err != nil {
		return closed{}, err
	}
	c := closed{Closeup{Data: d, Index: t.input}, trace, on}
	_, slope := trace(on.own)
	for _, v := range slope.Mean {
		c.blank.SlopeRange = including(c.blank.SlopeRange, v)
	}
	return c, nil
}

// Closeup returns one input's effect in detail, as [State.Effects] does all of theirs.
func (s *State) Closeup(input int) Closeup {
	if s.Scores == nil {
		return Closeup{}
	}
	c := latestOn(s, s.desk.Current, closing{s.Path, s.Scores.Open.Gamma, input})
	if c.trace != nil {
		c.blank.Effect, c.blank.Slope = c.trace(c.on.under(s))
	}
	return c.blank
}

// An Interaction is the joint effect of an input and of the one that changes its effect most.
type Interaction struct {
	// Across is that input, and Up its partner. Values is nil until they are known.
	Across, Up Extent
	// Share is the part of the response's variance that lies in their interaction, at the path's own γ.
	Share float64
	// Values and Support are on a grid like that of a [Viewport], and Range holds the first at that γ.
	Columns         int
	Values, Support []float64
	Range           Range
}

// The joint effect is worked out on so many values of each input, and the partner is one of so many.
const jointStations, mostPartners = 11, 8

type interacting struct {
	weighed *Weighed
	input   int
}

type interacted struct {
	blank Interaction
	on    footing
	probe *solver.Probe
	// stations holds the values of both inputs that the probe pairs up.
	stations [2][]float64
}

func (t interacting) Run(ctx context.Context, report jobs.Reporter) (*interacted, error) {
	report.On(weighingTask)(0)
	a, d := averagerOf(t.weighed.Path), t.weighed.blank.Data
	var others []int
	for _, e := range t.weighed.blank.List {
		if e.Index != t.input && len(others) < mostPartners {
			others = append(others, e.Index)
		}
	}
	partner, share, err := a.partner(ctx, t.input, others, t.weighed.Gamma, t.weighed.on.variance())
	if err != nil {
		return nil, err
	}
	across, up := extentOf(d.Inputs[t.input], 0, 0), extentOf(d.Inputs[partner], 0, 0)
	found := &interacted{
		blank: Interaction{Across: across, Up: up, Share: share, Columns: surfaceColumns, Support: support(across, up)},
		on:    t.weighed.on, stations: [2][]float64{stations(across.Input, jointStations), stations(up.Input, jointStations)},
	}
	xs, ys := found.stations[0], found.stations[1]
	a.rows = a.rows.Thinned(max(20_000/len(xs)/len(ys), 10))
	found.probe, err = a.probe(ctx, len(xs)*len(ys), func(i int) solver.Functional {
		return a.mean(setting{t.input, xs[i%len(xs)]}, setting{partner, ys[i/len(xs)]})
	})
	if err != nil {
		return nil, err
	}
	found.blank.Range = Range{math.Inf(1), math.Inf(-1)}
	for i, v := range found.at(found.on.own).Values {
		if found.blank.Support[i] > 0.5 {
			found.blank.Range = including(found.blank.Range, v)
		}
	}
	return found, nil
}

// at fills the grid by broken lines between the stations, and by steps between levels.
func (t *interacted) at(f fit.Fit) Interaction {
	grid := func(e Extent, n int) []float64 {
		places := floats.Span(make([]float64, n), e.Min, e.Max)
		for i := 0; i < n && e.Input.Kind == datasets.Text; i++ {
			places[i] = math.Round(places[i])
		}
		return places
	}
	joint, xs, ys := t.blank, t.stations[0], t.stations[1]
	mean, _ := sumsAt(t.probe, f)
	column := make([]float64, len(ys))
	joint.Values = make([]float64, surfaceColumns*surfaceRows)
	heights := grid(joint.Up, surfaceRows)
	for i, x := range grid(joint.Across, surfaceColumns) {
		for k := range ys {
			column[k] = interpolate(xs, mean[k*len(xs):], x)
		}
		for j, y := range heights {
			joint.Values[j*surfaceColumns+i] = interpolate(ys, column, y)
		}
	}
	return joint
}

// Interaction returns an input's strongest interaction. There must be another input.
func (s *State) Interaction(input int) Interaction {
	w := s.weighed()
	if w == nil {
		return Interaction{}
	}
	if found := latestOn(s, s.settled() && w.Path == s.Path, interacting{w, input}); found != nil {
		return found.at(found.on.under(s))
	}
	return Interaction{}
}
