package view

import (
	"math"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// label returns a variable's name with its unit.
func label(v data.Variable) string {
	if v.Unit == "" {
		return v.Name
	}
	return v.Name + " (" + v.Unit + ")"
}

// dress gives an axis the name and the kind of ticks that suit a variable.
func dress(axis figure.Axis, v data.Variable) figure.Axis {
	axis.Label, axis.Names = label(v), v.Levels
	if v.Kind == datasets.Time {
		axis.Scale, axis.Zone = figure.Time, v.Zone
	}
	if v.OnLogScale {
		axis.Scale = figure.Exponent
	}
	return axis
}

func inputAxis(e analysis.Extent) figure.Axis {
	return dress(figure.Axis{Min: e.Min, Max: e.Max}, e.Input)
}

// responseAxis depends on the data alone, so it holds still while γ moves.
func responseAxis(response data.Variable, r analysis.Range) figure.Axis {
	margin := 0.07
	if response.TwoValued {
		margin = 0.3
	}
	return dress(figure.Span(r.Min, r.Max, margin), response)
}

// inUnits returns a heat map of a response in its column's units.
func inUnits(heat figure.Heat, response data.Variable) figure.Heat {
	if response.OnLogScale {
		heat.Field.Values, heat.Low, heat.High = mapped(heat.Field.Values, math.Exp), math.Exp(heat.Low), math.Exp(heat.High)
	}
	return heat
}

// gammaAxis spans the path.
func gammaAxis(s State) figure.Axis {
	return figure.Axis{Label: "γ", Min: s.Path.Gammas()[0], Max: last(s.Path.Gammas()), Scale: figure.Log}
}

// classKeys returns the legend's entries for the two values of a response.
func classKeys(response data.Variable) [2]figure.Key {
	names := [2]string{text.Value(response.Min), text.Value(response.Max)}
	if response.Kind == datasets.Text {
		names = [2]string{response.Levels[0], response.Levels[1]}
	}
	return [2]figure.Key{{Label: names[0], Role: figure.FirstClass}, {Label: names[1], Role: figure.SecondClass}}
}

func mapped[T any](items []T, f func(T) float64) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = f(item)
	}
	return values
}
