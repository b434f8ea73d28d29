package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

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
	weighed *weighed
	input   int
}

type interacted struct {
	blank Interaction
	on    footing
	probe probe
	// stations holds the values of both inputs that the probe pairs up.
	stations [2][]float64
}

func (t interacting) Run(ctx context.Context, report jobs.Reporter) (*interacted, error) {
	report.On(weighingTask)(0)
	a, d := t.weighed.on, t.weighed.blank.Data
	var others []int
	for _, e := range t.weighed.blank.List {
		if e.Index != t.input && len(others) < mostPartners {
			others = append(others, e.Index)
		}
	}
	partner, share, err := a.partner(ctx, t.input, others, t.weighed.gamma, a.variance())
	if err != nil {
		return nil, err
	}
	across, up := extentOf(d.Inputs[t.input], 0, 0), extentOf(d.Inputs[partner], 0, 0)
	found := &interacted{
		blank: Interaction{Across: across, Up: up, Share: share, Columns: surfaceColumns, Support: support(across, up)},
		on:    a.footing, stations: [2][]float64{stations(across.Input, jointStations), stations(up.Input, jointStations)},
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
	mean, _ := t.probe(f)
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
	w := s.weighing()
	if w == nil {
		return Interaction{}
	}
	if found := latestOn(s, s.settled() && w.path == s.Path, interacting{w, input}); found != nil {
		return found.at(found.on.under(s))
	}
	return Interaction{}
}
