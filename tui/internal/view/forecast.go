package view

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/tui/internal/figure"
)

// This file draws forecasts, which are in the data's units even where their logarithm is fitted.

func isLogarithm(y data.Variable) bool { return y.Logged || y.OnLogScale }

// asColumn returns the response as its column names it, and what takes its values to that column's units.
func asColumn(d *data.Data) (data.Variable, func(float64) float64) {
	if !isLogarithm(d.Response) {
		return d.Response, func(v float64) float64 { return v }
	}
	column := d.Table.Columns[d.Response.Column]
	return data.Variable{Name: column.Name, Unit: column.Unit}, math.Exp
}

// prospectLayers returns a forecast's band, if it has one and that is wanted, and its line.
func prospectLayers(s State, p analysis.Prospect) (band []figure.Layer, line figure.Layer) {
	if !floats.HasNaN(p.Lower) && s.Settings.Band != model.NoBand {
		band = []figure.Layer{figure.Band{Key: figure.Key{Label: "95% for new points", Role: figure.Spread}, X: p.At, Low: p.Lower, High: p.Upper}}
	}
	return band, figure.Line{Key: figure.Key{Label: "forecast", Role: figure.Score}, X: p.At, Y: p.Mean, Stroke: figure.Thick}
}

// withForecast carries the curve's chart on beyond the data. Its last layer must be the fit.
func withForecast(s State, p picture, c figure.Chart) figure.Chart {
	from := max(sort.SearchFloat64s(p.Along, s.Data.Inputs[0].Max)-1, 0)
	response, inUnits := asColumn(s.Data)
	c.Title, c.Target = label(response), figure.NoTarget
	c.Y = responseAxis(response, analysis.Range{Min: inUnits(p.Response.Min), Max: inUnits(p.Response.Max)})
	c.Layers[len(c.Layers)-1] = figure.Line{Key: figure.Key{Label: "fit", Role: figure.Fit}, X: p.Along[:from+1], Y: p.Mean[:from+1], Stroke: figure.Thick}
	c.Layers = slices.DeleteFunc(c.Layers, func(l figure.Layer) bool { return l.Legend().Role == figure.Spread })
	for i, layer := range c.Layers {
		switch l := layer.(type) {
		case figure.Points:
			if l.Y = mapped(l.Y, inUnits); l.Role == figure.Unit { // a discounted row beyond the frame stands at its edge
				l.Y = mapped(l.Y, func(y float64) float64 { return min(max(y, c.Y.Min), c.Y.Max) })
			}
			c.Layers[i] = l
		case figure.Line:
			l.Y = mapped(l.Y, inUnits)
			c.Layers[i] = l
		}
	}
	whole := s.Prospect()
	band, line := prospectLayers(s, analysis.Prospect{At: whole.At[from:], Mean: whole.Mean[from:], Lower: whole.Lower[from:], Upper: whole.Upper[from:]})
	c.Layers = append(slices.Concat(band, c.Layers), line)
	return c
}

// stackGrid sets the chart of the series on show among those of its neighbours in the stack.
func stackGrid(s State, own figure.Chart) figure.Grid {
	stack, near := s.Data.Stack, s.Neighbours
	grid := figure.Grid{Charts: []figure.Chart{own}, Selected: 1}
	if near.List != nil {
		grid.Charts, grid.Selected = nil, 1+stack.Shown-near.First
	}
	for i, o := range near.List {
		if near.First+i == stack.Shown {
			grid.Charts = append(grid.Charts, own)
		} else {
			grid.Charts = append(grid.Charts, neighbourChart(s, o, own.X))
		}
	}
	grid.Beyond = len(stack.Names) - (stack.Shown + 1 - grid.Selected) - len(grid.Charts)
	for i := range grid.Charts {
		c := &grid.Charts[i]
		c.Title, c.X.Label, c.Bare = stack.Names[stack.Shown+i+1-grid.Selected], "", true
	}
	return grid
}

func neighbourChart(s State, o model.Outcome, x figure.Axis) figure.Chart {
	if o.Err != nil {
		return figure.Chart{X: x, Y: figure.Span(0, 1, 0), Remarks: []figure.Cell{{Text: o.Err.Error(), Role: figure.Warning}}}
	}
	response, inUnits := asColumn(o.Data)
	rows := figure.Points{Key: figure.Key{Role: figure.Data}, X: o.Data.Inputs[0].Values, Y: mapped(o.Data.Response.Values, inUnits)}
	past := figure.Line{Key: figure.Key{Role: figure.Fit}, X: o.Data.InOrder(rows.X), Y: mapped(o.Data.InOrder(o.Fitted), inUnits)}
	band, line := prospectLayers(s, o.Prospect)
	seen := slices.DeleteFunc(slices.Concat(rows.Y, o.Mean, o.Lower, o.Upper), math.IsNaN)
	if s.Viewport.Frame == (analysis.Frame{}) {
		x.Min, x.Max = min(x.Min, o.Data.Inputs[0].Min), max(x.Max, last(o.At))
	}
	return figure.Chart{X: x, Y: responseAxis(response, analysis.Range{Min: floats.Min(seen), Max: floats.Max(seen)}), Layers: append(band, rows, past, line)}
}
