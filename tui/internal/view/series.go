package view

import (
	"fmt"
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

// This file holds what the fit view adds along one input: the parts, the rate and a crosshair.

// seriesPage turns the usual page into what the settings ask for.
func seriesPage(s State, page figure.Page) figure.Page {
	whole := page.Main[0].(figure.Chart)
	stack := []figure.Chart{whole}
	if s.Settings.Parts && s.Link == fit.Direct {
		stack, page.Hint = partCharts(s, whole), "The parts add up to the data. A larger γ leaves more in the remainder."
	}
	if s.Settings.Rate && s.Link == fit.Direct {
		stack = append(stack, rateChart(s, whole.X))
		page.Hint = "The lowest chart is the derivative: above 0 the curve rises, below 0 it falls."
	}
	if at, ok := Crosshair(s); ok {
		page.Readout = slices.Concat(page.Readout[:2], crosshairReadings(s, at), page.Readout[2:])
		for i := range stack {
			stack[i].Target, stack[i].Layers = figure.Crosshair, slices.Insert(stack[i].Layers, 0, figure.Layer(figure.Cursor{Key: figure.Key{Role: figure.Score}, X: at}))
		}
	}
	page.Main[0] = stack[0]
	if of := s.Data.Stack; len(stack) == 1 && of.Names != nil {
		page.Main[0] = stackGrid(s, stack[0])
		page.Hint = fmt.Sprintf("The keys change the marked series, %d of %d. [ ] picks another.", of.Shown+1, len(of.Names))
	}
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
	rest := figure.Chart{Title: "remainder", X: whole.X, Layers: []figure.Layer{rows}}
	if short := parts.ShortTerm; short.Mean != nil {
		if !s.Viewport.Envelope {
			rows.Y = floats.AddTo(make([]float64, len(rows.Y)), rows.Y, mapped(rows.X, func(x float64) float64 { return readOff(parts.Along, short.Mean, x) }))
		}
		rest, reach = chartOf(short, rows), max(reach, 1.1*max(-short.Range.Min, short.Range.Max))
		rest.Title, rest.Remarks = "remainder", []figure.Cell{{Text: "short-term variation and noise", Role: figure.Muted}}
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
		c.Title = "slope of the trend"
	}
	if r.Rough {
		c.Remarks = []figure.Cell{{Text: "none: this kernel is not differentiable", Role: figure.Warning}}
	}
	if r.Along == nil {
		return c
	}
	// The range is that of the rule's γ, which may be far rougher than this one.
	if lo, hi := extremes(r.Mean); lo < hi {
		reach := max(-lo, hi)
		c.Y = figure.Span(max(r.Range.Min, min(lo, 0)-reach), min(r.Range.Max, max(hi, 0)+reach), 0.1)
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
			return v.Unit
		}
		return v.Name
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

// crosshairCurve returns the fit and the band that a crosshair reads at some place, in the units of the axis, and the band's name.
func crosshairCurve(s State, at float64) (curve analysis.Prospect, of string) {
	if s.Viewport.Ahead && at > s.Data.Inputs[0].Max {
		return s.Prospect(), "95% new"
	}
	noise, of := []float64(nil), "95%"
	if s.Settings.Band == model.NewPointBand {
		noise, of = s.Viewport.Noise, "95% new"
	}
	curve.Mean = s.Drawn.Mean
	curve.Lower, curve.Upper = s.Band(s.Data.Response, s.Drawn, 1, noise)
	if y := s.Data.Response; y.OnLogScale || y.Logged && s.Viewport.Ahead {
		curve.Mean, curve.Lower, curve.Upper = mapped(curve.Mean, math.Exp), mapped(curve.Lower, math.Exp), mapped(curve.Upper, math.Exp)
	}
	return curve, of
}

func crosshairReadings(s State, at float64) []figure.Reading {
	p, rate, place := pictureOf(s.Snapshot), s.Rate(), text.Value(at)
	if s.Data.Inputs[0].Kind == datasets.Time {
		place = text.Moment(at, s.Data.Inputs[0].Zone)
	}
	curve, of := crosshairCurve(s, at)
	mean, low, high, sd := readOff(p.Along, curve.Mean, at), math.NaN(), math.NaN(), typicalMiss(s)
	if p.SD != nil {
		low, high = readOff(p.Along, curve.Lower, at), readOff(p.Along, curve.Upper, at)
		sd = (high - low) / (2 * fit.Z95)
	}
	spell := func(v float64) string { return text.Within(v, sd) }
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
