package view

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
)

// This file draws the effect of one input, small or large.

// effectsGrid has a small chart for each input, all on one scale.
func effectsGrid(s State, all analysis.Effects) (grid figure.Grid) {
	pinned := pinnedEffects(s)
	for _, e := range all.List {
		if e.At == nil {
			break
		}
		c := effectChart(s, all, e, pinned)
		c.Title, c.X.Label, c.Remarks = e.Input.Name, "", effectRemarks(e)
		if link := all.Link.String(); link != "" {
			c.Remarks = slices.Insert(c.Remarks, 1, figure.Cell{Text: " " + link, Role: figure.Muted})
		}
		if _, gap := e.Apart(e.Input); gap.At != nil {
			grid.Legend = []figure.Layer{figure.Mark{Key: missingKey(), Glyph: '●'}}
		}
		c.Bare = true
		grid.Charts = append(grid.Charts, c)
	}
	grid.Beyond = len(all.Data.Inputs) - len(grid.Charts)
	grid.Caption = []figure.Cell{{Text: "% is importance", Role: figure.Score}}
	return grid
}

func missingKey() figure.Key { return figure.Key{Label: "missing", Role: figure.Score} }

// importances ranks the inputs.
func importances(all analysis.Effects) figure.Ranking {
	ranking, most := figure.Ranking{Title: "importance"}, 1e-3
	for _, e := range all.List {
		most = max(most, e.Importance)
	}
	for _, e := range all.List {
		ranking.Bars = append(ranking.Bars, figure.Rank{Name: e.Input.Name, Value: share(e.Importance), Length: e.Importance / most, Pick: e.Index})
	}
	return ranking
}

func pinnedEffects(s State) analysis.Effects {
	if s.Pinned == nil || s.Pinned.Link != s.Link {
		return analysis.Effects{}
	}
	return s.Pinned.Effects()
}

func effectRemarks(e analysis.Effect) []figure.Cell {
	remarks := []figure.Cell{{Text: share(e.Importance), Role: figure.Score}}
	if !math.IsNaN(e.Slope) {
		remarks = append(remarks, figure.Cell{Text: " slope " + signed(e.Slope), Role: figure.Muted})
	}
	if e.Input.Kind == datasets.Time && len(remarks) > 1 {
		remarks[1].Text += "/day"
	}
	return remarks
}

func wholeAxis(v data.Variable) figure.Axis {
	if v.Kind == datasets.Text {
		return dress(figure.Axis{Min: -0.5, Max: v.Max + 0.5}, v)
	}
	return dress(figure.Span(v.Min, v.Max, 0.015), v)
}

// effectChart draws an effect with its band and the partial residuals. That of a gap stands to the right of the values.
func effectChart(s State, all analysis.Effects, e analysis.Effect, pinned analysis.Effects) figure.Chart {
	response := all.Data.Response
	c := figure.Chart{
		Title: label(response), X: wholeAxis(e.Input), Y: dress(figure.Span(all.Range.Min, all.Range.Max, 0.05), response),
		Target: figure.Input, Pick: e.Index,
	}
	c.Y.Names = nil // an effect on a class is a share
	if link := all.Link.String(); link != "" {
		c.Title = link + " of " + c.Title
		c.Y.Label = c.Title
	}
	rows := figure.Points{Key: figure.Key{Label: "partial residuals", Role: figure.Faint}, X: all.Sample.Inputs[e.Index].Values, Y: all.Partial(e.Index, e.Profile), Fine: true, Behind: true}
	if floats.HasNaN(all.Residuals) {
		rows.Label = "" // there are none
	}
	key, banded := figure.Key{Label: "effect", Role: figure.Fit}, s.Settings.Band != model.NoBand && s.Gamma > 0 && !floats.HasNaN(e.SD)
	var others []figure.Layer
	known, gap := e.Apart(e.Input)
	if gap.At != nil {
		span := e.Input.Max - e.Input.Min
		gap.At, c.X.Max = []float64{e.Input.Max + 0.12*span}, e.Input.Max+0.17*span
		rows.X = mapped(rows.X, func(x float64) float64 {
			if e.Input.IsGap(x) {
				return gap.At[0]
			}
			return x
		})
		others = levelMarks(missingKey(), gap, banded)
	}
	if e.Truth != nil {
		others = append(others, truthLine(e.At, e.Truth))
	}
	if i := slices.IndexFunc(pinned.List, func(p analysis.Effect) bool { return p.Input.Name == e.Input.Name }); i >= 0 {
		theirs, _ := pinned.List[i].Apart(pinned.List[i].Input)
		others = append(others, figure.Line{Key: pinnedKey(), X: theirs.At, Y: theirs.Mean})
	}
	if e.Input.Kind == datasets.Text {
		rows.X = spreadOut(rows.X)
		c.Layers = slices.Concat([]figure.Layer{rows}, others, levelMarks(key, known, banded))
		return c
	}
	if banded {
		c.Layers = append(c.Layers, profileBand(known))
	}
	c.Layers = slices.Concat(c.Layers, []figure.Layer{rows}, others, []figure.Layer{figure.Line{Key: key, X: known.At, Y: known.Mean, Stroke: figure.Thick}})
	return c
}

// profileBand is empty if the fit has no deviations.
func profileBand(p analysis.Profile) figure.Band {
	b := figure.Band{Key: figure.Key{Label: "95%", Role: figure.Spread}, X: p.At}
	if len(p.SD) == 0 || floats.HasNaN(p.SD) {
		return figure.Band{}
	}
	for i, mean := range p.Mean {
		b.Low, b.High = append(b.Low, mean-fit.Z95*p.SD[i]), append(b.High, mean+fit.Z95*p.SD[i])
	}
	return b
}

// spreadOut moves the rows of each level a little apart, the same way every time.
func spreadOut(levels []float64) []float64 {
	spread := make([]float64, len(levels))
	for i, level := range levels {
		_, part := math.Modf(float64(i) * math.Phi)
		spread[i] = level + 0.5*(part-0.5)
	}
	return spread
}

// levelMarks draws a dot and an interval for each level of text.
func levelMarks(key figure.Key, p analysis.Profile, banded bool) []figure.Layer {
	var marks []figure.Layer
	intervals, b := figure.Line{Key: figure.Key{Role: key.Role}}, profileBand(p)
	for i, level := range p.At {
		if banded {
			intervals.X, intervals.Y = append(intervals.X, level, level, level), append(intervals.Y, b.Low[i], b.High[i], math.NaN())
		}
		marks, key.Label = append(marks, figure.Mark{Key: key, X: level, Y: p.Mean[i], Glyph: '●'}), ""
	}
	return append([]figure.Layer{intervals}, marks...)
}

// closeupChart draws one input's effect in detail. It reports false while that is on its way.
func closeupChart(s State, all analysis.Effects, input int) (c figure.Chart, ok bool) {
	closeup := s.Closeup(input)
	i := slices.IndexFunc(all.List, func(e analysis.Effect) bool { return e.Index == input })
	e := analysis.Effect{Index: input, Importance: math.NaN(), Slope: math.NaN()}
	if i >= 0 {
		e = all.List[i]
	}
	if closeup.Data == all.Data && closeup.Index == input && all.Data != nil {
		e.Input, e.Profile = all.Data.Inputs[input], closeup.Effect
	}
	if e.At == nil {
		return c, false
	}
	c = effectChart(s, all, e, pinnedEffects(s))
	if i >= 0 {
		c.Remarks = []figure.Cell{{Text: "by " + e.Input.Name, Role: figure.Plain}, effectRemarks(e)[0]}
	}
	c.Target = figure.NoTarget
	return c, true
}

// closeupPanels returns one input's effect, and below it its slope and its strongest interaction.
func closeupPanels(s State, all analysis.Effects, input int) (main, strip []figure.Panel) {
	c, ok := closeupChart(s, all, input)
	if !ok {
		return []figure.Panel{awaited("effects")}, nil
	}
	if closeup := s.Closeup(input); closeup.Index == input && closeup.Data != nil && s.Data.Inputs[input].Kind != datasets.Text {
		closeup.Slope, _ = closeup.Slope.Apart(closeup.Data.Inputs[input])
		title := "slope"
		if s.Data.Response.OnLogScale {
			title = "relative slope"
		}
		strip = append(strip, figure.Chart{
			Title: title, X: c.X, Y: figure.Span(closeup.SlopeRange.Min, closeup.SlopeRange.Max, 0.4),
			Layers: []figure.Layer{
				profileBand(closeup.Slope),
				figure.Line{Key: figure.Key{Role: figure.Baseline}, X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}, Stroke: figure.Dotted},
				figure.Line{Key: figure.Key{Role: figure.Fit}, X: closeup.Slope.At, Y: closeup.Slope.Mean},
			},
		})
	}
	if len(s.Data.Inputs) > 1 {
		if joint := s.Interaction(input); joint.Values != nil && joint.Across.Input.Name == s.Data.Inputs[input].Name {
			strip = append(strip, figure.Chart{
				Title: "with " + joint.Up.Input.Name, Remarks: []figure.Cell{{Text: share(joint.Share), Role: figure.Score}},
				X: inputAxis(joint.Across), Y: inputAxis(joint.Up),
				Layers: []figure.Layer{inUnits(figure.Heat{
					Key: figure.Key{Label: "fit"}, Low: joint.Range.Min, High: joint.Range.Max,
					Field: figure.Field{Columns: joint.Columns, Values: joint.Values}, Support: figure.Field{Columns: joint.Columns, Values: joint.Support},
				}, s.Data.Response)},
			})
		}
	}
	return []figure.Panel{c}, strip
}
