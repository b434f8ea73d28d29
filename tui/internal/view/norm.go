package view

import (
	"slices"

	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the pages of the kernel view on what the norm means.

func smoothnessSheet(s State) sheet {
	part, on := s.Smoothness()
	if part.Gaussian.X == nil {
		return sheet{absent: on.Absent}
	}
	x := figure.Axis{Label: "cycles", Max: last(part.Gaussian.X)}
	y := logSpan(min(part.Sinc.Y[0], 1)/2, last(part.Gaussian.Y))
	wall := curve{X: append(slices.Clone(part.Sinc.X), last(part.Sinc.X)), Y: append(slices.Clone(part.Sinc.Y), y.Max)}
	budget := min(max(part.Budget, y.Min), y.Max)
	c := with(over("kept", across(x, budget), figure.Chart{Title: "price", X: x, Y: y}),
		line("sobolev", figure.Truth, figure.Dashed, part.Sobolev), line("gaussian", figure.Fit, figure.Thick, part.Gaussian),
		line("sinc", figure.Score, figure.Thin, wall))
	return sheet{
		main: []figure.Panel{c}, side: with(dataChart(on), fitLine(on)),
		words: "Each norm puts a price on one wave as it quickens. sobolev charges for slope, gaussian far more, and sinc a flat rate up to a wall. " +
			"The width is " + text.Short(100*part.Width) + "% of the range.",
		formulas: []string{"‖f‖² = integral of |F|²/k, over 2π", "price = ‖f‖²/mean f²"},
		gloss:    "F and k are the transforms of f and K. Tikhonov's fit keeps most of a wave whose price is under 1/γ.",
		try:      "Lower γ (←): sobolev lets in many more waves, gaussian a few, and sinc none.",
		readings: []figure.Reading{
			reading("1/γ", 1/s.Gamma, "", figure.Plain), caption("cycles", "that are kept"), reading("", part.Kept.Gaussian, "gaussian", figure.Fit),
			reading("", part.Kept.Sobolev, "sobolev", figure.Truth), reading("", part.Kept.Sinc, "sinc", figure.Score),
		},
	}
}

func evaluationSheet(s State) sheet {
	part, on := s.Evaluation()
	if part.Reach.X == nil {
		return sheet{absent: on.Absent}
	}
	c, span := dataChart(on), on.Response.Max-on.Response.Min
	c.Y = figure.Span(on.Response.Min-span/2, on.Response.Max+1.5*span, 0.02) // with room for the band and the spikes
	edge := func(sign float64) []float64 {
		return mapped(part.Reach.Y, func(reach float64) float64 { return part.Level + sign*reach })
	}
	c.Layers = []figure.Layer{
		figure.Band{Key: figure.Key{Label: "within ‖f‖√K", Role: figure.Spread}, X: part.Reach.X, Low: edge(-1), High: edge(1)},
		line("spikes", figure.Warning, figure.Thin, bundle(part.Spikes)), fitLine(on),
	}
	return sheet{
		main: []figure.Panel{c},
		side: overGamma(s, "‖f‖", logSpan(extremes(normPath(s).Y)), line("", figure.Fit, figure.Thin, normPath(s))),
		words: "No function with the fit's norm can leave the band. A mean square bounds nothing: " +
			"each spike has the fit's, yet the narrower, the taller, without end.",
		formulas: []string{"f(x) = inner product of f and K(x,·)", "|f(x)| ≤ ‖f‖ √K(x,x)"},
		gloss:    "So a value is continuous in the kernel's norm, but not in L². Here f is the fit less any intercept.",
		try:      "Raise γ (→): the norm shrinks, and the band closes on the fit.",
		readings: []figure.Reading{
			atReading(on), reading("|f(x₀)|", part.Value, "", figure.Fit), reading("bound", part.Bound, "", figure.Plain),
			reading("spike", part.Spikes[len(part.Spikes)-1].Y[1]-part.Level, "tall", figure.Warning),
		},
	}
}

// normPath returns ‖f‖ along the path.
func normPath(s State) curve {
	return curve{X: s.Path.Gammas(), Y: mapped(s.Scores.Steps, func(step fit.Step) float64 { return step.Norm })}
}
