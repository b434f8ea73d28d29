package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
)

// The effects of a fit's inputs and its parts, as a [State] gives them to a screen. They may change between releases.
type (
	// Effects holds each input's effect.
	Effects = analysis.Effects
	// An Effect is how one input moves the fit.
	Effect = analysis.Effect
	// An EffectProfile is an effect, or its slope, at some values of the input.
	EffectProfile = analysis.Profile
	// A Part is a trend, a season or the wander of a series.
	Part = analysis.Part
)

// An Influence sums up how one input moves a fit. docs/effects.md defines the quantities. The slopes are NaN for text.
type Influence struct {
	Input                      string
	Importance, Slope, SlopeSD float64
}

func (f *Fitted) hasEffects() error {
	switch {
	case f.fit.Classes != nil:
		return errors.New("effects are on one response, and several classes have one each; make one of them the response, as with --let 'is=COL == \"CLASS\"' -y is")
	case !f.path.Method.Spectral() && f.fit.Smooth == nil:
		return fmt.Errorf("effects need a spectrum, which the objective %s lacks; leave it out to see those of the square loss", f.path.Method.Name)
	case f.path.Recursion != nil:
		return errors.New("effects need modes, and a long series is fitted without them; fit --csv gives its curve, and --rank 1000 an approximation that has modes")
	case f.path.Data.Spec.Matrix:
		return errors.New("a precomputed kernel has no inputs to vary, so it has no effects")
	}
	return nil
}

func (f *Fitted) linkNotes() []datasets.Note {
	if f.fit.Link() == fit.Direct {
		return nil
	}
	return data.Note("the effects are on the %v of %s", f.fit.Link(), f.Data.Response.Name)
}

// Influences returns that of each input, the most important first. Of very many inputs it leaves some out, and the notes say so.
func (f *Fitted) Influences(ctx context.Context, report Reporter) ([]Influence, []datasets.Note, error) {
	if err := f.hasEffects(); err != nil {
		return nil, nil, err
	}
	w, err := analysis.Weighing{Path: f.path, Gamma: f.fit.Gamma}.Run(ctx, report.forJobs())
	if err != nil {
		return nil, nil, err
	}
	list := each(w.At(f.fit).List, func(e Effect) Influence { return Influence{e.Input.Name, e.Importance, e.Slope, e.SlopeSD} })
	notes := f.linkNotes()
	if len(list) < len(f.Data.Inputs) {
		notes = append(notes, data.Note("these are the %d of %d inputs that are most correlated with the response", len(list), len(f.Data.Inputs))...)
	}
	return list, notes, nil
}

// A Trace is the effect of one input, and its slope, with their deviations.
type Trace struct {
	// At holds the values of the input.
	At                         Variable
	Effect, SD, Slope, SlopeSD []float64
	Notes                      []datasets.Note
}

// Trace returns an input's effect at so many evenly spaced values, at least two, or at each of its levels.
func (f *Fitted) Trace(ctx context.Context, input string, steps int, report Reporter) (Trace, error) {
	d := f.path.Data
	i := d.InputNamed(input)
	if i < 0 {
		return Trace{}, cmp.Or(f.hasEffects(), fmt.Errorf("--along %q is not an input%s; they are %s", input, expr.Suggest(input, d.InputNames()), strings.Join(d.InputNames(), ", ")))
	}
	if err := f.hasEffects(); err != nil {
		return Trace{}, err
	}
	at := d.Inputs[i]
	if at.Values = at.FeatureLevels(); at.Kind != datasets.Text {
		at.Values = floats.Span(make([]float64, max(steps, 2)), at.Min, at.Max)
	}
	trace, err := analysis.Tracing{Path: f.path, Input: i, At: slices.Clone(at.Values)}.Run(ctx, report.forJobs())
	if err != nil {
		return Trace{}, err
	}
	effect, slope := trace(f.fit)
	return Trace{Variable(at), effect.Mean, effect.SD, slope.Mean, slope.SD, f.linkNotes()}, nil
}
