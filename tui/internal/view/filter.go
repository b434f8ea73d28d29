package view

import (
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
)

// filterChart draws the filter factors.
func filterChart(s State, m *analysis.Modes) figure.Chart {
	c := figure.Chart{Title: "filter factors " + m.Filter.Definition(), X: modeAxis(s, m), Y: figure.Axis{Label: "filter factor", Max: 1}}
	c.Layers = []figure.Layer{figure.Bars{Key: figure.Key{Role: figure.Fit}, First: 1, Step: 1, Heights: m.Factors}}
	if m.Filter != (solver.Filter{}) {
		c.Title = "filter: " + m.Filter.String()
		if m.Filter.String() == "nu" {
			c.Y.Max = 1.35 // its factors overshoot
		}
		c = with(c, line("tikhonov", figure.Baseline, figure.Dotted, numbered(m.Tikhonov())))
	}
	if s.Pinned != nil && fit.Lacks(s.Pinned.Path, fit.FixedModes) == nil {
		factors := s.Pinned.Modes().Factors
		c = with(c, figure.Line{Key: pinnedKey(), X: counting(len(factors)), Y: factors})
	}
	return c
}

// modeAxis holds the modes that any γ on the path lets through. Many modes
// get a log axis, unless the leading ones are so alike that it would show a plain wall.
func modeAxis(s State, m *analysis.Modes) figure.Axis {
	eigenvalues := m.Eigenvalues
	modes := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < s.Scores.Steps[0].Gamma/50 })
	axis := figure.Axis{Label: "mode", Min: 0.5, Max: float64(max(modes, 8)) + 0.5, Scale: figure.Ordinal}
	if modes > 40 && eigenvalues[modes/10] > eigenvalues[0]/4 {
		axis.Scale = figure.Linear
	}
	return axis
}

// counting returns 1, 2, …, n.
func counting(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i + 1)
	}
	return numbers
}

// passBandChart stands in for the filter factors where there are no modes.
func passBandChart(s State, path fit.Stationary) figure.Chart {
	input, unit := s.Data.Inputs[0], s.Data.Design.Features[0].Unit
	per, length := "unit", 1.0
	if input.Kind == datasets.Time {
		per, length = "day", 86400
	}
	lowest := length / (input.Max - input.Min)
	frequencies := floats.LogSpan(make([]float64, 160), lowest, lowest*float64(s.Traits.Rank)/2)
	shares := path.PassBand(s.Gamma, floats.ScaleTo(make([]float64, len(frequencies)), unit/length, frequencies))
	return figure.Chart{
		Title: "frequency response", X: figure.Axis{Label: "cycles/" + per, Min: lowest, Max: last(frequencies), Scale: figure.Log}, Y: figure.Axis{Max: 1},
		Layers: []figure.Layer{
			figure.Band{Key: figure.Key{Role: figure.Spread}, X: frequencies, Low: make([]float64, len(shares)), High: shares},
			figure.Line{Key: figure.Key{Role: figure.Fit}, X: frequencies, Y: shares, Stroke: figure.Thick},
		},
	}
}
