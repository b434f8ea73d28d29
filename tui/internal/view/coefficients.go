package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws each input's coefficient along γ, or under a curved kernel its mean slope.

// traceRoles are the colours that the named lines take in turn.
var traceRoles = [...]figure.Role{figure.Fit, figure.Score, figure.Truth, figure.Pinned, figure.HeldOut, figure.Warning, figure.Plain}

// Up to mostNamed lines have a name, and the rest of the first mostTraced are grey.
const mostNamed, mostTraced = 2 * len(traceRoles), 60

// withTraces has a page of the path lead with the coefficients, if there are several. What led it goes below.
func withTraces(s State, page figure.Page) figure.Page {
	if !s.HasTraces() {
		return page
	}
	one, all := s.traces()
	lead := page.Main[0]
	page.Main[0], page.Hint = tracePanel(s, all), "Each line is an input's "+slopeWord(s)+", times that input's standard deviation."
	page.Strip = slices.Insert(page.Strip, 0, lead)
	if all != nil && len(all.Ordered) > 1 {
		page.Strip = slices.Concat([]figure.Panel{positionChart(s, all)}, page.Strip[:1], page.Main[1:], page.Strip[1:])
		page.Main, page.Readout = page.Main[:1], readout(s)
	}
	if s.Method.Selects() {
		page.Strip = page.Strip[:2] // so that a small screen has room for them
		page.Hint = "As γ falls, inputs enter in the order shown. Press s to jump to ▲ or ◆."
		if all != nil {
			page.Aside = entryTable(one, all)
		}
	}
	return page
}

// traces returns the state of the response that is studied, and its traces or nil until they are ready.
func (s State) traces() (State, *analysis.Traces) {
	one, ok := s.ofResponse()
	if !ok {
		return s, nil
	}
	all := one.Traces()
	if all == nil || all.Of != len(one.Data.Design.Features) {
		return one, nil
	}
	return one, all
}

func slopeWord(s State) string {
	if s.Kernel.Traits().Linear {
		return "coefficient"
	}
	return "mean slope"
}

func tracePanel(s State, all *analysis.Traces) figure.Panel {
	if all == nil {
		return awaited(slopeWord(s) + "s")
	}
	axis := gammaAxis(s)
	now := min(max(s.Gamma, all.Gammas[0]), last(all.Gammas))
	axis.Min, axis.Max = min(all.Span.Min, now), max(all.Span.Max, now)
	c := figure.Chart{
		Title: slopeWord(s) + " × sd", Remarks: traceRemarks(s, all), Tagged: true, Target: figure.Gamma,
		X: axis, Y: figure.Span(all.Range.Min, all.Range.Max, 0.04),
	}
	if s.Scores.Simplest > 0 {
		c = with(c, figure.Mark{Key: simplestKey(), X: s.Scores.Simplest, Y: c.Y.Min, Glyph: '◆'})
	}
	c = with(c, figure.Mark{Key: figure.Key{Label: "best by " + cmp.Or(s.Scores.By, s.Traits.Validation), Role: figure.Score}, X: s.Scores.Pick.Gamma, Y: c.Y.Min, Glyph: '▲'})

	rest := figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{axis.Min, axis.Max}, Y: []float64{0, 0}, Stroke: figure.Dotted}
	var named []figure.Layer
	for rank, trace := range all.List[:min(len(all.List), mostTraced)] {
		x, y := nonzero(all.Gammas, trace)
		if isNamed(all, rank) {
			named = append(named, figure.Line{Key: traceKey(rank, trace), X: x, Y: y})
		} else {
			rest.X, rest.Y = append(append(rest.X, math.NaN()), x...), append(append(rest.Y, math.NaN()), y...)
		}
	}
	slices.Reverse(named)
	return with(with(c, rest, pointer(figure.Fit, now)), named...)
}

// isNamed reports whether a line has a name and a colour. Of many, those do that have a colour to themselves, or that stand out.
func isNamed(all *analysis.Traces, rank int) bool {
	standsOut := math.Abs(all.At(all.List[rank], all.Span.Min)) > max(-all.Range.Min, all.Range.Max)/4
	return len(all.List) <= mostNamed || rank < len(traceRoles) || rank < mostNamed && standsOut
}

// nonzero returns a trace as far up as its entry. Beyond that all would lie on one another.
func nonzero(gammas []float64, trace analysis.Trace) (x, y []float64) {
	n, _ := slices.BinarySearch(gammas, trace.Entry)
	if math.IsNaN(trace.Entry) || n >= len(gammas)-1 && trace.Scaled[len(gammas)-1] != 0 {
		return gammas, trace.Scaled
	}
	if trace.Scaled[n] != 0 {
		return gammas[:n+2], trace.Scaled[:n+2]
	}
	return append(gammas[:n:n], trace.Entry), append(trace.Scaled[:n:n], 0)
}

func traceKey(rank int, trace analysis.Trace) figure.Key {
	key := figure.Key{Label: trace.Name, Role: traceRoles[rank%len(traceRoles)]}
	if !math.IsNaN(trace.Entry) {
		key.Label = strconv.Itoa(rank+1) + ". " + key.Label
	}
	return key
}

func traceRemarks(s State, all *analysis.Traces) (remarks []figure.Cell) {
	if y := s.Data.Response; y.ManyClasses() {
		remarks = append(remarks, figure.Cell{Text: "of " + y.Levels[s.Class()], Role: figure.Pinned})
	}
	if s.Link != fit.Direct {
		remarks = append(remarks, figure.Cell{Text: "in " + s.Link.String(), Role: figure.Muted})
	}
	if drawn := min(len(all.List), mostTraced); drawn < len(all.List) || all.Traced < all.Of {
		remarks = append(remarks, figure.Cell{Text: text.Count(drawn) + " drawn", Role: figure.Muted})
	}
	return remarks
}

func simplestKey() figure.Key { return figure.Key{Label: "1 SE", Role: figure.Truth} }

// entryTable lists the terms as they enter, with their coefficients now in the data's units.
func entryTable(s State, all *analysis.Traces) figure.Table {
	t := figure.Table{Title: "order of entry", Columns: []figure.Column{{Name: "input", Widest: 22}, {Name: "at γ", Numeric: true}, {Name: "coef.", Numeric: true}}}
	plane := s.Plane()
	for rank, trace := range all.List[:min(len(all.List), mostTraced)] {
		key, now := traceKey(rank, trace), figure.Cell{Text: "·", Role: figure.Faint}
		if !isNamed(all, rank) {
			key.Role = figure.Muted
		}
		if value := trace.On(plane); value != 0 {
			now = figure.Cell{Text: signed(value)}
		}
		now.Text = fmt.Sprintf("%8s", now.Text) // so that the table holds still
		t.Rows = append(t.Rows, []figure.Cell{{Text: key.Label, Role: key.Role}, {Text: gammaText(fit.Round(trace.Entry, 2)), Role: figure.Muted}, now})
	}
	return t
}

// positionChart draws the coefficients of a run of inputs against their place in it: as stems where most are 0, and otherwise as a curve.
func positionChart(s State, all *analysis.Traces) figure.Chart {
	line, lo, hi := figure.Line{Key: figure.Key{Role: figure.Fit}}, 0.0, 0.0
	for _, trace := range all.Ordered {
		value, picked := all.At(trace, s.Gamma), all.At(trace, s.Scores.Pick.Gamma)
		lo, hi = min(lo, value, picked), max(hi, value, picked)
		switch {
		case !s.Method.Selects():
			line.X, line.Y = append(line.X, trace.Position), append(line.Y, value)
		case value != 0:
			line.X, line.Y = append(line.X, trace.Position, trace.Position, math.NaN()), append(line.Y, 0, value, math.NaN())
		}
	}
	first, end := all.Ordered[0].Position, all.Ordered[len(all.Ordered)-1].Position
	c := figure.Chart{Title: slopeWord(s) + " × sd by position", X: figure.Span(first, end, 0.01), Y: figure.Span(lo, hi, 0.04)}
	c.X.Label = cmp.Or(all.Run.Label, "position")
	return with(c, figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}}, line)
}

// errorBand is one standard error either side of the principal measure, where that is known and is what γ is chosen by.
func errorBand(g gauge, steps []fit.Step) figure.Band {
	band := figure.Band{Key: figure.Key{Role: figure.Spread}}
	for _, step := range steps {
		low, high := step, step
		low.LOOMSE, high.LOOMSE = max(step.LOOMSE-step.ScoreSE, 0), step.LOOMSE+step.ScoreSE
		low.LOODeviance, high.LOODeviance = step.LOODeviance-step.ScoreSE, step.LOODeviance+step.ScoreSE
		band.X, band.Low, band.High = append(band.X, step.Gamma), append(band.Low, g.leftOut(low)), append(band.High, g.leftOut(high))
	}
	return band
}
