package view

import (
	"cmp"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.SpectrumView,
		Title: "Spectrum",
		Hint:  "Modes far above the noise line carry signal. A good γ damps the others.",
		About: "The Picard plot shows each mode's eigenvalue λ, and the share of the response's variance that lies along it. " +
			"The signal's shares fall with λ, while those of noise stay level. Modes with λ below γ are damped, " +
			"so a good γ meets the eigenvalues where the shares reach the noise line. " +
			"Below are the selected mode, the fit summed up to it, and kernel PCA. Further pages show PCA, LDA, CCA and ICA.",
		Needs: fit.Modes,
		Page:  spectrumPage,
	})
}

// SelectedMode returns the index of the mode or component under the cursor, or −1 if there are none.
func SelectedMode(s State) int {
	if s.Settings.Components.Method != model.NoComponents {
		return selectedComponent(s)
	}
	if m := s.Modes(); m != nil {
		return s.cursor(len(m.Eigenvalues))
	}
	return -1
}

func spectrumPage(s State) figure.Page {
	if s.Settings.Components.Method != model.NoComponents {
		return componentsPage(s)
	}
	return perClass(modesPage)(s)
}

func modesPage(s State) figure.Page {
	if m := s.Modes(); m != nil && m.Viewport.Unknown != nil {
		return singularPage(s, m)
	}
	page := figure.Page{Main: []figure.Panel{picardPanel(s)}, Readout: dials(s)}
	if fit.Lacks(s.Path, fit.FixedModes) != nil {
		page.Hint = "These are the modes of the loss's quadratic approximation. They change with γ."
	}
	m, j := s.Modes(), SelectedMode(s)
	if j < 0 {
		return page
	}
	eigenvalues, coefficient := m.Eigenvalues, m.Coefficients[j]
	page.Strip = append(modeCharts(m, j), componentChart(m, j))
	page.Readout = append(page.Readout,
		figure.Reading{Label: "mode", Value: text.Count(j + 1), Remark: "of rank " + text.Count(len(eigenvalues)), Role: figure.Pinned},
		figure.Reading{Label: "λ", Value: text.Number(eigenvalues[j])},
		figure.Reading{Label: "coef.", Value: text.Number(coefficient)},
		figure.Reading{Label: "kept", Value: text.Percent(m.Factors[j])},
		figure.Reading{Label: "cond.", Value: eigenvalueRatio(eigenvalues[0], last(eigenvalues)), Remark: "of K"},
		figure.Reading{Value: eigenvalueRatio(eigenvalues[0]+s.Gamma, last(eigenvalues)+s.Gamma), Remark: "with γ"},
	)
	return page
}

// picardPanel draws the coefficients squared and as shares of the variance, which puts them on the eigenvalues' scale.
func picardPanel(s State) figure.Panel {
	m := s.Modes()
	if m == nil {
		return awaited("modes")
	}
	eigenvalues, variance := m.Eigenvalues, m.Data.Response.Variance
	shares := mapped(m.Coefficients, func(c float64) float64 { return c * c / variance })
	filtered := m.Factors
	floats.Mul(filtered, filtered)
	floats.Mul(filtered, shares)
	noise := m.Noise * m.Noise / float64(m.Rows()) / variance

	c := figure.Chart{Title: "Picard", X: modeAxis(s, m), Y: picardAxis(s, eigenvalues, noise), Target: figure.Mode}
	modes := counting(len(eigenvalues))
	level := func(key figure.Key, at float64, stroke figure.Stroke) figure.Line {
		return figure.Line{Key: key, X: []float64{c.X.Min, 2 * c.X.Max}, Y: []float64{at, at}, Stroke: stroke}
	}
	cursor := pointer(figure.Pinned, float64(SelectedMode(s)+1))
	if s.Settings.Panel > 0 { // otherwise the mode's own chart says what it is, and the legend needs the room
		cursor.Label = "mode " + strconv.Itoa(SelectedMode(s)+1)
	}
	c.Layers = []figure.Layer{
		cursor,
		level(figure.Key{Label: "noise", Role: figure.Baseline}, noise, figure.Dashed),
		level(figure.Key{Label: "γ", Role: figure.Truth}, min(max(s.Gamma, c.Y.Min), c.Y.Max), figure.Thin),
		figure.Line{Key: figure.Key{Label: "kept", Role: figure.Fit}, X: modes, Y: filtered, Stroke: figure.Dotted},
		figure.Points{Key: figure.Key{Label: "response", Role: figure.Data}, X: modes, Y: shares},
		figure.Line{Key: figure.Key{Label: "λ", Role: figure.Score}, X: modes, Y: eigenvalues, Stroke: figure.Thick},
	}
	return c
}

// picardAxis reaches from the top eigenvalue to well below both the noise and the best γ.
func picardAxis(s State, eigenvalues []float64, noise float64) figure.Axis {
	axis := figure.Axis{Label: "λ, and share of variance", Min: s.Scores.Steps[0].Gamma, Max: 3, Scale: figure.Log}
	if len(eigenvalues) > 0 {
		axis.Max = 3 * max(eigenvalues[0], 1)
		axis.Min = max(axis.Min, min(cmp.Or(noise, 1), s.Scores.Pick.Gamma)/3000)
	}
	if !(axis.Min < axis.Max/100) {
		axis.Min = axis.Max / 100
	}
	return axis
}

// modeCharts draws a mode's eigenfunction, and the fit summed up to it.
func modeCharts(m *analysis.Modes, j int) []figure.Panel {
	p, number := m.Viewport, strconv.Itoa(j+1)
	eigenfunction, partial, whole := m.Mode(j)
	reach := max(floats.Norm(eigenfunction, math.Inf(1)), 1e-9)
	shape := figure.Chart{Title: "mode " + number, X: inputAxis(p.Extents[0])}
	sum := figure.Chart{Title: "fit up to mode " + number, X: shape.X}

	if len(p.Extents) == 2 {
		shape.Y, sum.Y = inputAxis(p.Extents[1]), inputAxis(p.Extents[1])
		reach = min(reach, 3)
		shape.Layers = []figure.Layer{figure.Heat{Field: figure.Field{Columns: p.Columns, Values: eigenfunction}, Low: -reach, High: reach}}
		sum.Layers = []figure.Layer{figure.Heat{Field: figure.Field{Columns: p.Columns, Values: partial}, Low: p.Response.Min, High: p.Response.Max}}
		return []figure.Panel{shape, sum}
	}
	shape.Y, sum.Y = figure.Span(-reach, reach, 0.05), responseAxis(m.Data.Response, p.Response)
	shape.Layers = []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Pinned}, X: p.Along, Y: eigenfunction}}
	sum.Layers = []figure.Layer{
		figure.Line{Key: figure.Key{Label: "fit", Role: figure.Baseline}, X: p.Along, Y: whole, Stroke: figure.Dotted},
		figure.Line{Key: figure.Key{Role: figure.Fit}, X: p.Along, Y: partial},
	}
	return []figure.Panel{shape, sum}
}

// componentChart draws a sample of the rows along the first mode and another, marked by their response.
func componentChart(m *analysis.Modes, j int) figure.Chart {
	j = max(j, 1)
	sample, x, y := m.Components(0, j)
	return figure.Chart{
		Title: "PC " + strconv.Itoa(j+1), X: spanOf("PC 1", 0.03, x), Y: spanOf("PC "+strconv.Itoa(j+1), 0.03, y),
		Layers: byResponse(sample.Response, x, y),
	}
}
