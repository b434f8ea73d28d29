package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
)

// eachResponse visits the path of the response. Of several classes it visits that of the one that is named, or else each in turn.
func eachResponse(path fit.Path, class string, visit func(class string, p fit.Path) error) ([]datasets.Note, error) {
	y, method := path.Request().Data.Response, path.Request().Method
	named, err := y.ClassNamed(class)
	if err := cmp.Or(fit.Lacks(path, fit.Inputs), err); err != nil {
		return nil, err
	}
	if classes, several := path.(fit.Indexed); several {
		for i, name := range y.Levels {
			if class != "" && i != named {
				continue
			}
			if err := visit(name, classes.Response(i)); err != nil {
				return nil, err
			}
		}
		return data.Note("a class's effects are on its share of the rows"), nil
	}
	if method.Classifies && method.Link == fit.Direct {
		return data.Note("the effects are in the units of %s, whose two values stand for a fit of -1 and 1", y.Name), visit("", path)
	}
	if method.Link != fit.Direct {
		return data.Note("the effects are on the %v of %s", method.Link, y.Name), visit("", path)
	}
	return nil, visit("", path)
}

// Influences returns how each input moves the fit, the most important first. docs/effects.md defines the quantities.
// Of very many inputs it leaves some out, and the notes say so.
func (f *Fitted) Influences(ctx context.Context, report Reporter) (list []analysis.Effect, notes []datasets.Note, err error) {
	var lists [][]analysis.Effect
	var variances []float64
	var correlated bool
	notes, err = eachResponse(f.Path, f.Settings.Class, func(_ string, p fit.Path) error {
		effects, err := analysis.EffectsOf(ctx, p, f.Gamma, report)
		lists, correlated = append(lists, effects.List), effects.Correlated
		variances = append(variances, p.Request().Data.Response.Variance)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	list = lists[0]
	if len(lists) > 1 {
		list, notes = pooled(lists, variances), data.Note("the importance is over all classes; --class NAME gives one class's, with its slopes")
	}
	if correlated {
		notes = append(notes, data.Note("some inputs predict one another, so they share the importance of what they have in common")...)
	}
	if len(list) < len(f.Data.Inputs) {
		which := "most correlated with the response"
		if f.Method.Selects() {
			which = "in use, or else " + which
		}
		notes = append(notes, data.Note("these are the %d of %d inputs that are %s", len(list), len(f.Data.Inputs), which)...)
	}
	return list, notes, nil
}

// pooled returns the inputs' importance as a share of the summed variance of several responses. They have no one slope.
func pooled(lists [][]analysis.Effect, variances []float64) (all []analysis.Effect) {
	for k, list := range lists {
		for _, e := range list {
			i := slices.IndexFunc(all, func(other analysis.Effect) bool { return other.Index == e.Index })
			if i < 0 {
				i, all = len(all), append(all, analysis.Effect{Index: e.Index, Input: e.Input, Slope: math.NaN(), SlopeSD: math.NaN()})
			}
			all[i].Importance += e.Importance * variances[k] / floats.Sum(variances)
		}
	}
	slices.SortStableFunc(all, func(a, b analysis.Effect) int { return cmp.Compare(b.Importance, a.Importance) })
	return all
}

// A Trace is the effect of one input, and its slope, with their deviations. Several classes follow one another.
type Trace struct {
	// At holds the values of the input, and Class the class at each, or nothing.
	At                         data.Variable
	Class                      []string
	Effect, SD, Slope, SlopeSD []float64
	Notes                      []datasets.Note
}

// Trace returns an input's effect at so many evenly spaced values, at least two, and at a gap, or at each of its levels.
func (f *Fitted) Trace(ctx context.Context, input string, steps int, report Reporter) (t Trace, err error) {
	d := f.Data
	i := d.InputNamed(input)
	if i < 0 {
		return t, cmp.Or(fit.Lacks(f.Path, fit.Inputs), fmt.Errorf("--along %q is not an input%s; they are %s", input, expr.Suggest(input, d.InputNames()), strings.Join(d.InputNames(), ", ")))
	}
	t.At, t.At.Values = d.Inputs[i], nil
	at := d.Inputs[i].FeatureLevels()
	if t.At.Kind != datasets.Text { // whose first feature is the number, and any other its gaps
		at = append(floats.Span(make([]float64, max(steps, 2)), t.At.Min, t.At.Max), at[1:]...)
	}
	t.Notes, err = eachResponse(f.Path, f.Settings.Class, func(class string, p fit.Path) error {
		effect, slope, err := analysis.TraceOf(ctx, p, f.Gamma, i, at, report)
		if d.Response.OnLogScale {
			f.exponentiate(effect, slope)
		}
		t.At.Values, t.Class = append(t.At.Values, at...), append(t.Class, slices.Repeat([]string{class}, len(at))...)
		t.Effect, t.SD = append(t.Effect, effect.Mean...), append(t.SD, effect.SD...)
		t.Slope, t.SlopeSD = append(t.Slope, slope.Mean...), append(t.SlopeSD, slope.SD...)
		return err
	})
	return t, err
}

// exponentiate takes an effect on a log scale, and its slope, to the response's units. The fit's mean level becomes the response's mean.
func (f *Fitted) exponentiate(effect, slope analysis.Profile) {
	level, mean := stat.Mean(f.Details().Fitted, nil), analysis.SlopeUnit(f.Data)
	for i, g := range effect.Mean {
		value := mean * math.Exp(g-level)
		effect.Mean[i] = value
		effect.SD[i] *= value
		if !math.IsNaN(slope.Mean[i]) {
			slope.Mean[i] *= value
			slope.SD[i] *= value
		}
	}
}
