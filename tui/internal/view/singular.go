package view

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"regpath/model/analysis"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the spectrum view of an inverse problem, in the terms of the singular value decomposition: σ = √λ.

// singularPage draws the Picard plot over the selected mode.
func singularPage(s State, m *analysis.Modes) figure.Page {
	sigmas := mapped(m.Eigenvalues, math.Sqrt)
	page := figure.Page{
		Main: []figure.Panel{singularChart(s, m, sigmas)}, Readout: dials(s),
		Hint: "Where |uᵀb| levels off at the noise, |uᵀb|/σ climbs: γ should cut there.",
	}
	j := SelectedMode(s)
	if j < 0 {
		return page
	}
	page.Strip = singularCharts(m, j)
	page.Readout = append(page.Readout,
		figure.Reading{Label: "mode", Value: text.Count(j + 1), Remark: "of rank " + text.Count(len(sigmas)), Role: figure.Pinned},
		figure.Reading{Label: "σ", Value: text.Number(sigmas[j]), Role: figure.Score},
		figure.Reading{Label: "|uᵀb|", Value: text.Number(m.Coefficients[j])},
		figure.Reading{Label: "ratio", Value: text.Number(m.Coefficients[j] / sigmas[j]), Role: figure.Truth},
		figure.Reading{Label: "kept", Value: text.Percent(m.Factors[j]), Role: figure.Fit},
		figure.Reading{Label: "cond.", Value: singularValueRatio(sigmas[0], last(sigmas))},
	)
	return page
}

// singularChart sets the singular values beside the data's coefficients, and the ratio of the two, which is the solution's.
func singularChart(s State, m *analysis.Modes, sigmas []float64) figure.Chart {
	ratios := floats.DivTo(make([]float64, len(sigmas)), m.Coefficients, sigmas)
	kept := floats.MulTo(make([]float64, len(sigmas)), m.Factors, ratios)
	noise := m.Noise / math.Sqrt(float64(m.Rows()))
	lo, hi := extremes(sigmas, m.Coefficients, ratios)
	if least, _ := extremes(sigmas); noise > 0 {
		lo = max(lo, min(least, noise/30)) // a coefficient may be near 0 by chance
	}
	c := figure.Chart{Title: "Picard", Y: logSpan(lo, hi), Target: figure.Mode}
	c.Y.Label = "magnitude"
	c.X = figure.Axis{Label: "mode", Min: 0.5, Max: float64(max(len(sigmas), 8)) + 0.5, Scale: figure.Ordinal}
	modes := counting(len(sigmas))
	return with(c,
		pointer(figure.Pinned, float64(SelectedMode(s)+1)),
		line("noise", figure.Baseline, figure.Dashed, across(c.X, noise)),
		line("kept", figure.Fit, figure.Dotted, numbered(kept)),
		line("|uᵀb|/σ", figure.Truth, figure.Thin, numbered(ratios)),
		figure.Points{Key: figure.Key{Label: "|uᵀb|", Role: figure.Data}, X: modes, Y: m.Coefficients},
		line("σ", figure.Score, figure.Thick, numbered(sigmas)))
}

// singularCharts draws the solution summed up to a mode, and that mode's singular functions: the right one v, and the left one u.
func singularCharts(m *analysis.Modes, j int) []figure.Panel {
	unknown, number := m.Viewport.Unknown, strconv.Itoa(j+1)
	shape := func(title string, x figure.Axis, c curve) figure.Chart {
		reach := max(magnitude(c.Y), math.SmallestNonzeroFloat64)
		return with(figure.Chart{Title: title, X: x, Y: figure.Span(-reach, reach, 0.05)}, line("", figure.Pinned, figure.Thin, c))
	}
	right, partial := m.Singular(j)
	left, _, _ := m.Mode(j)
	sum := blankSolution("f up to mode "+number, unknown)
	if unknown.Truth != nil {
		sum = with(sum, truthLine(unknown.Nodes, unknown.Truth))
	}
	return []figure.Panel{
		with(sum, line("", figure.Fit, figure.Thin, curve{X: unknown.Nodes, Y: partial})),
		shape("v of mode "+number, sum.X, curve{X: unknown.Nodes, Y: right}),
		shape("u of mode "+number, inputAxis(m.Viewport.Extents[0]), curve{X: m.Viewport.Along, Y: left}),
	}
}
