package view

import (
	"math"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws a fit under Huber's, the logistic or Poisson's loss.

func smoothPage(s State) figure.Page {
	page := figure.Page{Main: []figure.Panel{fitPanel(s)}, Strip: []figure.Panel{predictionChart(s), devianceChart(s)}, Readout: smoothReadout(s)}
	switch s.Linked() {
	case "":
		page.Hint = "Ringed rows miss by more than δ, so they pull no harder than if they missed by δ."
	case "log odds":
		page.Hint = "The fit is the probability of " + classKeys(s.Data.Response)[1].Label + ". Deviance is −2 log of that of the true class."
	default:
		page.Hint = "The fit is a rate, so it stays above 0. b shows the band for a new count."
	}
	if _, several := page.Main[0].(figure.Grid); several {
		page.Hint = effectsHint(s.Effects())
	}
	if s.Data.IsSeries() && !s.Data.Response.TwoValued {
		return seriesPage(s, page)
	}
	return page
}

// discounted rings the rows that Huber's loss gives less than their square, if there are few enough to tell apart.
func discounted(s State, across, up int) []figure.Layer {
	const mostRinged = 2000
	if rows := s.Discounted(); rows != nil && rows.Rows() <= mostRinged {
		return []figure.Layer{points(rows, figure.Key{Label: "discounted", Role: figure.Unit}, across, up)}
	}
	return nil
}

func devianceChart(s State) figure.Chart {
	title := "deviance"
	if s.Linked() == "" {
		title = "Huber's loss"
	}
	return scoreChart(s, title, func(step model.Step) [3]float64 {
		return [3]float64{step.TrainDeviance, step.LOODeviance, step.HeldOutDeviance}
	})
}

// scoreChart draws a score against γ: on the rows fitted, left out one by one, and held out.
func scoreChart(s State, title string, of func(model.Step) [3]float64) figure.Chart {
	const train, leftOut, heldOut = 0, 1, 2
	c := figure.Chart{Title: title, X: gammaAxis(s), Y: figure.Axis{Max: 1}, Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}
	if s.Scores == nil {
		return c
	}
	line := func(key figure.Key, stroke figure.Stroke, which int) figure.Line {
		return pathLine(s.Scores.Steps, key, stroke, func(step model.Step) float64 { return of(step)[which] })
	}
	best, flat := of(s.Scores.Open)[leftOut], of(s.Scores.Steps[len(s.Scores.Steps)-1])[leftOut]
	if spread := max(flat-best, flat/4); spread > 0 {
		c.Y = figure.Axis{Min: max(best-0.6*spread, 0), Max: flat + 0.3*spread}
	}
	if c = with(c, line(figure.Key{Label: "train", Role: figure.Baseline}, figure.Dotted, train)); s.Data.HeldOut != nil {
		c = with(c, line(heldOutKey(), figure.Thick, heldOut))
	}
	if p := s.Pinned; p != nil && p.Path.Method == s.Path.Method {
		c = with(c, figure.Mark{Key: figure.Key{Role: figure.Pinned}, X: p.Gamma, Y: of(p.Step)[leftOut], Glyph: '◆'})
	}
	return with(c, line(figure.Key{Label: looName(s), Role: figure.Score}, figure.Thin, leftOut),
		figure.Mark{Key: figure.Key{Label: "best", Role: figure.Score}, X: s.Scores.Open.Gamma, Y: best, Glyph: '▲'})
}

func smoothReadout(s State) []figure.Reading {
	readings := append(dials(s), figure.Reading{Label: "df", Value: text.Number(s.DF)})
	three := func(label string, spell func(float64) string, leftOut, heldOut, train float64) {
		readings = append(readings, figure.Reading{Label: label, Value: spell(leftOut), Remark: looName(s), Role: figure.Score})
		if s.Data.HeldOut != nil {
			readings = append(readings, figure.Reading{Value: spell(heldOut), Remark: "held out", Role: figure.HeldOut})
		}
		readings = append(readings, figure.Reading{Value: spell(train), Remark: "train"})
	}
	if s.Linked() == "" {
		three("loss", text.Number, s.LOODeviance, s.HeldOutDeviance, s.TrainDeviance)
		readings = append(readings, figure.Reading{Label: "δ", Value: text.Short(s.Smooth.Delta)},
			figure.Reading{Value: text.Count(len(s.Smooth.Discounted())), Remark: "rows beyond", Role: figure.Unit})
	} else {
		three("dev.", text.Number, s.LOODeviance, s.HeldOutDeviance, s.TrainDeviance)
	}
	if s.Path.Method.Classifies {
		three("wrong", text.Percent, s.LOOErrorRate, s.HeldOutErrorRate, s.TrainErrorRate)
	} else if s.Linked() != "" {
		readings = append(readings, figure.Reading{Label: "RMSE", Value: text.Number(math.Sqrt(s.LOOMSE)), Remark: looName(s)})
	}
	if p := s.Pinned; p != nil {
		if readings = append(readings, figure.Reading{Label: "pin", Value: gammaText(p.Gamma), Remark: p.Path.Method.Name, Role: figure.Pinned}); p.Path.Method == s.Path.Method {
			readings = append(readings, figure.Reading{Value: text.Number(p.LOODeviance), Remark: looName(s), Role: figure.Pinned})
		}
	}
	return append(readings, figure.Reading{Label: "‖f‖", Value: text.Number(s.Norm)})
}

// smoothPathPage is the path view of such a loss, which has one rule.
func smoothPathPage(s State) figure.Page {
	freedom := figure.Chart{Title: "degrees of freedom", X: gammaAxis(s), Y: figure.Axis{Max: 1}, Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}
	if s.Scores != nil {
		freedom.Y.Max = max(3*s.Scores.Open.DF, 4)
		freedom = with(freedom, pathLine(s.Scores.Steps, figure.Key{Role: figure.Fit}, figure.Thick, func(step model.Step) float64 { return step.DF }))
	}
	page := figure.Page{Main: []figure.Panel{devianceChart(s)}, Strip: []figure.Panel{freedom}, Readout: smoothReadout(s)}
	if page.Hint = "One Newton step estimates the fit without each row. γ is where that does best."; s.Path.Method.Classifies {
		page.Strip = append(page.Strip, wrongChart(s))
	}
	return page
}
