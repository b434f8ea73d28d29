package view

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws a fit in which only some rows carry a weight.

func isSparse(s State) bool {
	_, sparse := s.Fit.(fit.Sparse)
	return sparse
}

// withUnits adds the active units, the margin and the square loss' best fit to the usual chart.
func withUnits(s State, p picture, c figure.Chart) figure.Chart {
	response, square := s.Data.Response, picture{Viewport: new(analysis.Viewport)}
	if b := s.Baseline(); b != nil {
		square = pictureOf(b.Snapshot)
	}
	compare, margin := figure.Key{Label: "square loss", Role: figure.Truth}, figure.Key{Label: "margin", Role: figure.Baseline}
	if !s.Method.Classifies {
		compare.Label = "all units"
	}

	var behind []figure.Layer
	up := response.Column
	if len(p.Extents) == 2 {
		up = p.Extents[1].Input.Column
		field := figure.Field{Columns: p.Columns, Values: p.Mean}
		if s.Method.Classifies && len(square.Extents) == 2 {
			behind = []figure.Layer{
				figure.Contour{Key: margin, Field: field, Level: response.Min, Stroke: figure.Dotted},
				figure.Contour{Key: figure.Key{Role: margin.Role}, Field: field, Level: response.Max, Stroke: figure.Dotted},
				figure.Contour{Key: compare, Field: figure.Field{Columns: square.Columns, Values: square.Mean}, Level: response.Threshold()},
			}
		}
	} else if len(square.Extents) == 1 && !s.Viewport.HasLevels() {
		compare.Role = figure.Baseline
		behind = []figure.Layer{figure.Line{Key: compare, X: square.Along, Y: square.Mean, Stroke: figure.Dotted}}
	}

	top := len(c.Layers)
	if _, isData := c.Layers[top-1].(figure.Points); !isData {
		top-- // the fit stays on top
	}
	c.Layers = slices.Insert(c.Layers, top, behind...)
	if support, _ := s.Support(); support != nil {
		c.Layers = append(c.Layers, points(support, figure.Key{Label: unitName(s), Role: figure.Unit}, p.Extents[0].Input.Column, up))
	}
	return c
}

func unitName(s State) string {
	if s.Method.Classifies {
		return "support"
	}
	return "units"
}

// weightChart draws each active unit's weight as a stem at its input.
func weightChart(s State) figure.Chart {
	const mostStems = 400
	support, weights := s.Support()
	along := s.Viewport.Extents[0]
	reach := floats.Norm(weights, math.Inf(1))
	c := figure.Chart{Title: "weights of the units", X: inputAxis(along), Y: figure.Span(-reach, reach, 0.05)}
	stems := figure.Line{Key: figure.Key{Role: figure.Unit}}
	for i := 0; i < len(weights); i += 1 + len(weights)/mostStems {
		x := support.Values(along.Input.Column)[i]
		stems.X, stems.Y = append(stems.X, x, x, math.NaN()), append(stems.Y, 0, weights[i], math.NaN())
	}
	c.Layers = []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{c.X.Min, c.X.Max}, Y: []float64{0, 0}}, stems}
	return c
}

// baselineReadings gives a sparse fit the error of the usual one to compare with.
func baselineReadings(s State) []figure.Reading {
	if !isSparse(s) {
		return nil
	}
	g, value := gaugeOf(s, s.Traits.Measures[0]), math.NaN()
	if b := s.Baseline(); b != nil {
		value = g.Of(b.Step).LeftOut
	}
	if s.Method.Classifies {
		return []figure.Reading{{Value: g.spell(value), Remark: "square loss", Role: figure.Muted}}
	}
	return []figure.Reading{{Value: g.spell(value), Remark: "all, LOO", Role: figure.Muted}}
}

// weightReadings gives the margin of a sparse classifier, and of another sparse fit the sum of its weights.
func weightReadings(s State) []figure.Reading {
	sparse, ok := s.Fit.(fit.Sparse)
	switch {
	case !ok:
		return nil
	case s.Method.Classifies:
		return []figure.Reading{{Value: text.Number(1 / s.Norm), Remark: "margin"}}
	default:
		return []figure.Reading{{Label: "Σ|c|", Value: text.Number(floats.Norm(sparse.Network().Weights, 1))}}
	}
}
