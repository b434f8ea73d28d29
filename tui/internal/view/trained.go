package view

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// ObjectiveName names what the settings minimize, unless that is the usual.
func ObjectiveName(s model.Settings) string {
	switch {
	case s.Loss != model.Square:
		return s.Loss.String() + " loss"
	case s.Penalty != model.KernelNorm:
		return s.Penalty.String() + " penalty"
	case s.Units > 0:
		return text.Count(s.Units) + " units"
	default:
		return ""
	}
}

// trainedPage is the fit view of an objective that has no filter factors.
func trainedPage(s State) figure.Page {
	page := figure.Page{Main: []figure.Panel{trainedChart(s)}, Strip: []figure.Panel{validationChart(s)}, Readout: trainedReadout(s)}
	if s.Network != nil {
		page.Strip = slices.Insert(page.Strip, 0, figure.Panel(weightChart(s)))
		page.Hint = "Only the ringed rows carry a weight. The 5-fold error stands in for LOO."
	}
	return page
}

// trainedChart adds the active units, the margin and the square loss' best fit to the usual chart.
func trainedChart(s State) figure.Chart {
	response, p, square := s.Data.Response, s.Picture(), s.Baseline.Picture()
	c := fitChart(s, p)
	compare, margin := figure.Key{Label: "square loss", Role: figure.Truth}, figure.Key{Label: "margin", Role: figure.Baseline}
	if s.Settings.Loss == model.Square {
		compare.Label = "all units"
	}

	var behind []figure.Layer
	up := response.Column
	if len(p.Extents) == 2 {
		up = p.Extents[1].Input.Column
		if field := (figure.Field{Columns: p.Columns, Values: p.Mean}); s.Path.Method.Classifies && len(square.Extents) == 2 {
			behind = []figure.Layer{
				figure.Contour{Key: margin, Field: field, Level: response.Min, Stroke: figure.Dotted},
				figure.Contour{Key: figure.Key{Role: margin.Role}, Field: field, Level: response.Max, Stroke: figure.Dotted},
				figure.Contour{Key: compare, Field: figure.Field{Columns: square.Columns, Values: square.Mean}, Level: threshold(response)},
			}
		}
	} else if len(square.Extents) == 1 && !s.Viewport.HasLevels() {
		compare.Role = figure.Baseline
		behind = []figure.Layer{figure.Line{Key: compare, X: square.Along, Y: square.Mean, Stroke: figure.Dotted}}
	}

	fit := c.Layers[len(c.Layers)-1:]
	if _, isData := fit[0].(figure.Points); isData {
		fit = nil
	}
	c.Layers = append(append(c.Layers[:len(c.Layers)-len(fit):len(c.Layers)-len(fit)], behind...), fit...)
	if support := s.Support(); support != nil {
		c.Layers = append(c.Layers, points(support, figure.Key{Label: unitName(s), Role: figure.Unit}, p.Extents[0].Input.Column, up))
	}
	return c
}

func unitName(s State) string {
	if s.Path.Method.Classifies {
		return "support"
	}
	return "units"
}

// weightChart draws each active unit's weight as a stem at its input.
func weightChart(s State) figure.Chart {
	const mostStems = 400
	t, support, along := s.Network, s.Support(), s.Picture().Extents[0]
	reach := floats.Norm(t.Weights, math.Inf(1))
	c := figure.Chart{Title: "weights of the " + unitName(s), X: inputAxis(along), Y: figure.Span(-reach, reach, 0.05)}
	stems := figure.Line{Key: figure.Key{Role: figure.Unit}}
	for i := 0; i < len(t.Weights); i += 1 + len(t.Weights)/mostStems {
		x := values(support, along.Input.Column)[i]
		stems.X, stems.Y = append(stems.X, x, x, math.NaN()), append(stems.Y, 0, t.Weights[i], math.NaN())
	}
	c.Layers = []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}}, stems}
	return c
}

func validationChart(s State) figure.Chart {
	c := figure.Chart{Title: "RMSE", X: gammaAxis(s), Y: figure.Axis{Max: 1}, Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}
	shown := looRMSE
	if s.Path.Method.Classifies {
		c.Title, shown = "% wrong", func(step model.Step) float64 { return 100 * step.LOOErrorRate }
	}
	if s.Scores == nil {
		return c
	}
	errors := pathLine(s.Scores.Steps, figure.Key{Label: s.Scores.By, Role: figure.Score}, figure.Thin, shown)
	if flat := last(errors.Y); flat > 0 {
		c.Y.Max = 1.25 * flat
	}
	return with(c, errors, figure.Mark{Key: figure.Key{Label: "best", Role: figure.Score}, X: s.Scores.Open.Gamma, Y: shown(s.Scores.Open), Glyph: '▲'})
}

func trainedReadout(s State) []figure.Reading {
	label, spell := "RMSE", func(mse float64) string { return text.Number(math.Sqrt(mse)) }
	validated, heldOut, train := s.LOOMSE, s.HeldOutMSE, s.TrainMSE
	square := figure.Reading{Value: spell(s.Baseline.LOOMSE), Remark: "all, LOO", Role: figure.Muted}
	if s.Path.Method.Classifies {
		label, spell, validated, heldOut, train = "wrong", text.Percent, s.LOOErrorRate, s.HeldOutErrorRate, s.TrainErrorRate
		square.Value, square.Remark = spell(s.Baseline.Details().ErrorRate), "square loss"
	}
	readings := dials(s)
	if s.Network != nil {
		readings = append(readings, figure.Reading{Label: "units", Value: strconv.Itoa(len(s.Network.Active)), Remark: "of " + text.Count(s.Data.Rows()), Role: figure.Unit})
	}
	readings = append(readings, figure.Reading{Label: label, Value: spell(validated), Remark: "5-fold", Role: figure.Score})
	if s.Data.HeldOut != nil {
		readings = append(readings, figure.Reading{Value: spell(heldOut), Remark: "held out", Role: figure.HeldOut})
	}
	readings = append(readings, figure.Reading{Value: spell(train), Remark: "train"}, square, figure.Reading{Label: "‖f‖", Value: text.Number(s.Norm)})
	switch {
	case s.Network == nil:
		return readings
	case s.Path.Method.Classifies:
		return append(readings, figure.Reading{Value: text.Number(1 / s.Norm), Remark: "margin"})
	default:
		return append(readings, figure.Reading{Label: "Σ|c|", Value: text.Number(floats.Norm(s.Network.Weights, 1))})
	}
}
