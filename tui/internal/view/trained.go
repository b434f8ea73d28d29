package view

import (
	"math"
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
	t := s.Trained
	axis := figure.Axis{Label: "γ", Min: t.Gammas[0], Max: t.Gammas[len(t.Gammas)-1], Scale: figure.Log}
	return figure.Page{
		Main:    []figure.Panel{trainedChart(s)},
		Strip:   []figure.Panel{weightChart(s), validationChart(t, axis)},
		Readout: trainedReadout(s, axis),
		Hint:    "Only the ringed rows carry a weight. The 5-fold error stands in for LOO.",
	}
}

// trainedChart adds the active units, the margin and the square loss' best fit to the usual chart.
func trainedChart(s State) figure.Chart {
	t, response := s.Trained, s.Data.Response
	p, square := t.Picture, t.Square.Picture()
	c := fitChart(s, p)
	compare, margin := figure.Key{Label: "square loss", Role: figure.Truth}, figure.Key{Label: "margin", Role: figure.Baseline}
	if !t.Hinge {
		compare.Label = "all units"
	}

	var behind []figure.Layer
	up := response.Column
	if len(p.Extents) == 2 {
		up = p.Extents[1].Input.Column
		if field := (figure.Field{Columns: p.Columns, Values: p.Mean}); t.Hinge && len(square.Extents) == 2 {
			behind = []figure.Layer{
				figure.Contour{Key: margin, Field: field, Level: response.Min, Stroke: figure.Dotted},
				figure.Contour{Key: figure.Key{Role: margin.Role}, Field: field, Level: response.Max, Stroke: figure.Dotted},
				figure.Contour{Key: compare, Field: figure.Field{Columns: square.Columns, Values: square.Mean}, Level: threshold(response)},
			}
		}
	} else if len(square.Extents) == 1 {
		compare.Role = figure.Baseline
		behind = []figure.Layer{figure.Line{Key: compare, X: square.Along, Y: square.Mean, Stroke: figure.Dotted}}
	}

	fit := c.Layers[len(c.Layers)-1:]
	if _, isData := fit[0].(figure.Points); isData {
		fit = nil
	}
	c.Layers = append(append(c.Layers[:len(c.Layers)-len(fit):len(c.Layers)-len(fit)], behind...), fit...)
	if len(t.Active) > 0 {
		c.Layers = append(c.Layers, points(t.Units, figure.Key{Label: unitName(t), Role: figure.Unit}, p.Extents[0].Input.Column, up))
	}
	return c
}

func unitName(t *model.Trained) string {
	if t.Hinge {
		return "support"
	}
	return "units"
}

// weightChart draws each active unit's weight as a stem at its input.
func weightChart(s State) figure.Chart {
	const mostStems = 400
	t := s.Trained
	along := t.Picture.Extents[0]
	reach := floats.Norm(t.Weights, math.Inf(1))
	c := figure.Chart{Title: "weights of the " + unitName(t), X: inputAxis(along), Y: figure.Span(-reach, reach, 0.05)}
	stems := figure.Line{Key: figure.Key{Role: figure.Unit}}
	for i := 0; i < len(t.Weights); i += 1 + len(t.Weights)/mostStems {
		x := values(t.Units, along.Input.Column)[i]
		stems.X, stems.Y = append(stems.X, x, x, math.NaN()), append(stems.Y, 0, t.Weights[i], math.NaN())
	}
	c.Layers = []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}}, stems}
	return c
}

// shownError converts a training's error to a percentage or an RMSE.
func shownError(t *model.Trained) (name string, convert func(float64) float64) {
	if t.Hinge {
		return "% wrong", func(rate float64) float64 { return 100 * rate }
	}
	return "RMSE", math.Sqrt
}

func validationChart(t *model.Trained, axis figure.Axis) figure.Chart {
	name, convert := shownError(t)
	c := figure.Chart{Title: name, X: axis, Y: figure.Axis{Max: 1}, Target: figure.Gamma}
	c.Layers = []figure.Layer{cursorAt(t.Gamma, axis)}
	if t.Errors == nil {
		return c
	}
	scores := mapped(t.Errors, convert)
	best := scores[floats.NearestIdx(t.Gammas, t.Best)]
	if flat := scores[len(scores)-1]; flat > 0 {
		c.Y.Max = 1.25 * flat
	}
	c.Layers = append(c.Layers,
		figure.Line{Key: figure.Key{Label: "5-fold", Role: figure.Score}, X: t.Gammas, Y: scores},
		figure.Mark{Key: figure.Key{Label: "best", Role: figure.Score}, X: t.Best, Y: best, Glyph: '▲'})
	return c
}

func trainedReadout(s State, axis figure.Axis) []figure.Reading {
	t := s.Trained
	gamma := gammaReading(axis, t.Gamma, t.Best)
	if t.Chosen {
		gamma.Remark = "auto"
	}
	label, spell := "RMSE", func(mse float64) string { return text.Number(math.Sqrt(mse)) }
	train, square := t.TrainMSE, figure.Reading{Value: spell(t.Square.LOOMSE), Remark: "all, LOO", Role: figure.Muted}
	if t.Hinge {
		label, spell, train = "wrong", text.Percent, t.ErrorRate
		square.Value, square.Remark = spell(t.Square.Details().ErrorRate), "sq. LOO"
	}
	readings := []figure.Reading{
		gamma, widthReading(s),
		{Label: "units", Value: strconv.Itoa(len(t.Active)), Remark: "of " + text.Count(s.Data.Rows()), Role: figure.Unit},
		{Label: label, Value: spell(t.Error), Remark: "5-fold", Role: figure.Score},
	}
	if s.Data.HeldOut != nil {
		readings = append(readings, figure.Reading{Value: spell(t.HeldOutError), Remark: "held out", Role: figure.HeldOut})
	}
	readings = append(readings, figure.Reading{Value: spell(train), Remark: "train"}, square, figure.Reading{Label: "‖f‖", Value: text.Number(t.Norm)})
	if t.Hinge {
		return append(readings, figure.Reading{Value: text.Number(1 / t.Norm), Remark: "margin"})
	}
	return append(readings, figure.Reading{Label: "Σ|c|", Value: text.Number(floats.Norm(t.Weights, 1))})
}
