package view

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds what the fit view adds along one input: the parts, the rate, a forecast and a crosshair.

// seriesPage turns the usual page into what the settings ask for.
func seriesPage(s State, page figure.Page) figure.Page {
	whole := page.Main[0].(figure.Chart)
	stack := []figure.Chart{whole}
	if s.Settings.Parts && s.Link == fit.Direct {
		stack, page.Hint = partCharts(s, whole), "The parts add up to the data. Raise γ, and the rest takes over from the others."
	}
	if s.Settings.Rate && s.Link == fit.Direct {
		stack = append(stack, rateChart(s, whole.X))
	}
	if at, ok := Crosshair(s); ok {
		page.Readout = slices.Concat(page.Readout[:2], crosshairReadings(s, at), page.Readout[2:])
		for i := range stack {
			stack[i].Target, stack[i].Layers = figure.Crosshair, slices.Insert(stack[i].Layers, 0, figure.Layer(figure.Cursor{Key: figure.Key{Role: figure.Score}, X: at}))
		}
	}
	page.Main[0] = stack[0]
	if len(stack) > 1 {
		for i := range stack[:len(stack)-1] {
			stack[i].X.Label = ""
		}
		page.Main[0], page.Strip = figure.Stack(stack), nil
	}
	return page
}

// partCharts draws the trend, each season, and the rest. Until they are known it draws the whole.
func partCharts(s State, whole figure.Chart) []figure.Chart {
	parts := s.Parts()
	if parts.Along == nil {
		return []figure.Chart{whole}
	}
	chartOf := func(p analysis.Part, behind ...figure.Layer) figure.Chart {
		line := figure.Line{Key: figure.Key{Role: figure.Fit}, X: parts.Along, Y: p.Mean, Stroke: figure.Thick}
		return figure.Chart{Title: p.Name, X: whole.X, Y: figure.Span(p.Range.Min, p.Range.Max, 0.1), Layers: append(behind, line)}
	}
	input, response := s.Data.Inputs[0], s.Data.Response
	trend := chartOf(parts.Trend, figure.Points{Key: figure.Key{Role: figure.Faint}, X: input.Values, Y: response.Values, Fine: true, Behind: true})
	trend.Y, trend.Remarks = responseAxis(response, s.Viewport.Response), []figure.Cell{{Text: "of " + label(response), Role: figure.Muted}}
	charts := []figure.Chart{trend}
	for _, season := range parts.Seasons {
		charts = append(charts, chartOf(season))
	}

	d, reach := s.Details(), 3*typicalMiss(s)
	rows := figure.Points{Key: figure.Key{Role: figure.Faint}, X: d.Data.Inputs[0].Values, Y: d.Residual, Fine: true, Behind: true}
	rest := figure.Chart{Title: "the rest", X: whole.X, Layers: []figure.Layer{rows}}
	if wander := parts.Wander; wander.Mean != nil {
		if !s.Viewport.Envelope {
			rows.Y = floats.AddTo(make([]float64, len(rows.Y)), rows.Y, mapped(rows.X, func(x float64) float64 { return readOff(parts.Along, wander.Mean, x) }))
		}
		rest, reach = chartOf(wander, rows), max(reach, 1.1*max(-wander.Range.Min, wander.Range.Max))
		rest.Title, rest.Remarks = "the rest", []figure.Cell{{Text: "wander and noise", Role: figure.Muted}}
	}
	rest.Y = figure.Span(-reach, reach, 0)
	return append(charts, rest)
}

// readOff reads a broken line, which is level beyond its ends.
func readOff(xs, ys []float64, x float64) float64 {
	return analysis.Profile{At: xs, Mean: ys}.Interpolate(x)
}

func rateChart(s State, axis figure.Axis) figure.Chart {
	r := s.Rate()
	c := figure.Chart{Title: "rate of change", X: axis, Y: figure.Span(r.Range.Min, r.Range.Max, 0.1)}
	if r.OfTrend {
		c.Title = "the trend's rate"
	}
	if r.Rough {
		c.Remarks = []figure.Cell{{Text: "none, since this kernel's fits have corners", Role: figure.Warning}}
	}
	if r.Along == nil {
		return c
	}
	c.Remarks = []figure.Cell{{Text: rateUnit(s, r.Per), Role: figure.Muted}}
	if s.Settings.Band != model.NoBand && s.Gamma > 0 {
		c.Layers = append(c.Layers, profileBand(analysis.Profile{At: r.Along, Mean: r.Mean, SD: r.SD}))
	}
	return with(c,
		figure.Line{Key: figure.Key{Role: figure.Baseline}, X: []float64{axis.Min, axis.Max}, Y: []float64{0, 0}, Stroke: figure.Dotted},
		figure.Line{Key: figure.Key{Role: figure.Fit}, X: r.Along, Y: r.Mean, Stroke: figure.Thick})
}

// rateUnit returns words such as "ppm a year".
func rateUnit(s State, per string) string {
	unit := func(v data.Variable) string {
		if v.Unit != "" {
			return text.Abridge(v.Unit, 16)
		}
		return text.Abridge(v.Name, 16)
	}
	switch {
	case s.Data.Response.Unit == "" && per != "":
		return "per " + per
	case per == "":
		return unit(s.Data.Response) + " per " + unit(s.Data.Inputs[0])
	case per == "hour":
		return unit(s.Data.Response) + " an hour"
	default:
		return unit(s.Data.Response) + " a " + per
	}
}

// Crosshair returns where that stands, if there is one: within the curve, and at one of its points if it is an envelope.
func Crosshair(s State) (at float64, ok bool) {
	along := s.Viewport.Along
	at = min(max(s.Settings.Crosshair.On(s.Data.Inputs[0].Zone), along[0]), last(along))
	if s.Viewport.Envelope {
		at = along[sort.SearchFloat64s(along, at)]
	}
	return at, s.Settings.Crosshair.Given
}

func crosshairReadings(s State, at float64) []figure.Reading {
	p, rate, place := pictureOf(s.Snapshot), s.Rate(), text.Value(at)
	if s.Data.Inputs[0].Kind == datasets.Time {
		place = text.Moment(at, s.Data.Inputs[0].Zone)
	}
	noise, of := []float64(nil), "95%"
	if s.Settings.Band == model.NewPointBand || s.Viewport.Ahead && at > s.Data.Inputs[0].Max {
		noise, of = s.Viewport.Noise, "95% new"
	}
	lows, highs := s.Band(s.Data.Response, s.Drawn, 1, noise)
	mean, low, high, sd := readOff(p.Along, p.Mean, at), math.NaN(), math.NaN(), typicalMiss(s)
	if p.SD != nil {
		low, high = readOff(p.Along, lows, at), readOff(p.Along, highs, at)
		sd = (high - low) / (2 * fit.Z95)
	}
	spell := func(v float64) string { return text.Within(v, sd) }
	if unlogged(s) || s.Data.Response.OnLogScale {
		spell = func(v float64) string { return text.Within(math.Exp(v), sd*math.Exp(mean)) }
	}
	readings := []figure.Reading{
		{Label: "at", Value: place, Role: figure.Score}, {Label: "fit", Value: spell(mean), Role: figure.Fit},
		{Label: "from", Value: spell(low), Role: figure.Muted}, {Label: "to", Value: spell(high), Remark: of, Role: figure.Muted},
	}
	if p.SD == nil {
		readings = readings[:2]
	}
	if rate.Along == nil {
		return readings
	}
	slope := figure.Reading{Label: "slope", Value: signed(readOff(rate.Along, rate.Mean, at))}
	if s.Data.Response.Logged || s.Data.Response.OnLogScale {
		slope.Value = signed(100*readOff(rate.Along, rate.Mean, at)) + "%"
	}
	if rate.OfTrend {
		slope.Label = "trend"
	}
	if rate.Per != "" {
		slope.Remark = "/" + rate.Per
	}
	return append(readings, slope)
}

// unlogged reports whether the curve is drawn in the data's units although their logarithm is fitted, as a forecast is.
func unlogged(s State) bool { return s.Viewport.Ahead && s.Data.Response.Logged }

// withForecast gives the curve's chart a band for new points beyond the data, in the data's units.
func withForecast(s State, p picture, c figure.Chart) figure.Chart {
	from := max(sort.SearchFloat64s(p.Along, s.Data.Inputs[0].Max)-1, 0)
	ahead := figure.Band{Key: figure.Key{Label: "95% for new points", Role: figure.Spread}, X: p.Along[from:]}
	low, high := s.Band(s.Data.Response, s.Drawn, 1, s.Viewport.Noise)
	if p.SD != nil {
		ahead.Low, ahead.High = low[from:], high[from:]
	}
	c.Layers = slices.DeleteFunc(c.Layers, func(l figure.Layer) bool { return l.Legend().Role == figure.Spread })
	c.Target = figure.NoTarget
	if p.SD != nil && s.Settings.Band != model.NoBand {
		c.Layers = slices.Insert(c.Layers, 0, figure.Layer(ahead))
	}
	forecast := figure.Line{Key: figure.Key{Label: "forecast", Role: figure.Score}, X: p.Along[from:], Y: p.Mean[from:], Stroke: figure.Thick}
	c.Layers[len(c.Layers)-1] = figure.Line{Key: figure.Key{Label: "fit", Role: figure.Fit}, X: p.Along[:from+1], Y: p.Mean[:from+1], Stroke: figure.Thick}
	c = with(c, forecast)
	if !unlogged(s) {
		return c
	}

	column := s.Data.Source.Columns[s.Data.Response.Column]
	c.Title = label(data.Variable{Name: column.Name, Unit: column.Unit})
	c.Y = figure.Span(math.Exp(p.Response.Min), math.Exp(p.Response.Max), 0.07)
	for i, layer := range c.Layers {
		switch l := layer.(type) {
		case figure.Points:
			l.Y = mapped(l.Y, math.Exp)
			c.Layers[i] = l
		case figure.Line:
			l.Y = mapped(l.Y, math.Exp)
			c.Layers[i] = l
		case figure.Band:
			l.Low, l.High = mapped(l.Low, math.Exp), mapped(l.High, math.Exp)
			c.Layers[i] = l
		}
	}
	return c
}
