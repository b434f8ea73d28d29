package analysis

import (
	"context"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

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
	path  fit.Path
	gamma float64
	input int
}

type closed struct {
	blank Closeup
	trace trace
	on    footing
}

func (t closing) Run(ctx context.Context, report jobs.Reporter) (closed, error) {
	d := t.path.Request().Data
	a, err := averagerAt(ctx, t.path, t.gamma)
	if err != nil {
		return closed{}, err
	}
	trace, err := a.trace(ctx, t.input, stations(d.Inputs[t.input], max(closeupStations, 480/len(d.Inputs)/len(d.Inputs))), report)
	if err != nil {
		return closed{}, err
	}
	c := closed{Closeup{Data: d, Index: t.input}, trace, a.footing}
	_, slope := trace(a.own)
	for _, v := range slope.Mean {
		c.blank.SlopeRange = including(c.blank.SlopeRange, v)
	}
	return c, nil
}

// Closeup returns one input's effect in detail, as [State.Effects] does all of theirs.
func (s *State) Closeup(input int) Closeup {
	gamma, due := s.footingGamma()
	c := latestOn(s, due, closing{s.Path, gamma, input})
	if c.trace != nil {
		c.blank.Effect, c.blank.Slope = c.trace(c.on.under(s))
	}
	return c.blank
}

// A trace gives the effect of one input and its slope, for a fit. The slope is NaN for text.
type trace func(fit.Fit) (effect, slope Profile)

// trace prepares that of an input at some of its values.
func (a averager) trace(ctx context.Context, input int, at []float64, report jobs.Reporter) (trace, error) {
	n, text := len(at), a.rows.Inputs[input].Kind == datasets.Text
	count := 2 * n
	if text {
		count = n
	}
	probe, err := a.probe(ctx, count, func(i int) solver.Functional {
		report.On(weighingTask)(float64(i) / float64(count))
		if i < n {
			return a.mean(setting{input, at[i]})
		}
		return a.slope(input, setting{input, at[i-n]})
	})
	blank, none := a.blankProfile(input, at), slices.Repeat([]float64{math.NaN()}, n)
	return func(f fit.Fit) (effect, slope Profile) {
		mean, sd := probe(f)
		effect, slope = blank, Profile{At: at, Mean: mean[n:], SD: sd[n:]}
		effect.Mean, effect.SD = mean[:n], sd[:n]
		if text {
			slope.Mean, slope.SD = none, none
		}
		return effect, slope
	}, err
}

// TraceOf returns the effect of one input on a path's fit at γ, and its slope, at some of its values.
func TraceOf(ctx context.Context, p fit.Path, gamma float64, input int, at []float64, report jobs.Reporter) (effect, slope Profile, err error) {
	a, err := averagerAt(ctx, p, gamma)
	if err != nil {
		return effect, slope, err
	}
	trace, err := a.trace(ctx, input, at, report)
	if err == nil {
		effect, slope = trace(a.own)
	}
	return effect, slope, err
}
