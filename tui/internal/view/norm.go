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
	x := figure.Axis{Label: "cycles in the range", Max: last(part.Gaussian.X)}
	y := logSpan(min(part.Sinc.Y[0], 1)/2, last(part.Gaussian.Y))
	wall := curve{X: append(slices.Clone(part.Sinc.X), last(part.Sinc.X)), Y: append(slices.Clone(part.Sinc.Y), y.Max)}
	threshold := min(max(1/s.Gamma, y.Min), y.Max)
	c := with(over("", across(x, threshold), figure.Chart{Title: "penalty", X: x, Y: y}),
		line("sobolev", figure.Truth, figure.Dashed, part.Sobolev), line("gaussian", figure.Fit, figure.Thick, part.Gaussian),
		line("sinc", figure.Score, figure.Thin, wall))
	return sheet{
		main: []figure.Panel{c},
		words: "Waves with a penalty under 1/γ (shaded) are mostly kept. sobolev penalizes slope, gaussian (width " + text.Short(100*part.Width) +
			"% of the range) fast waves far more, and sinc forbids all above a cutoff.",
		formulas: []string{"‖f‖² = ∫ |F(ω)|²/k(ω) dω/2π"},
		gloss:    "F: the transform of f.\npenalty: ‖f‖² at a mean square of 1.",
		readings: []figure.Reading{
			caption("cycles kept", ""), reading("gaussian", part.Kept.Gaussian, "", figure.Fit),
			reading("sobolev", part.Kept.Sobolev, "", figure.Truth), reading("sinc", part.Kept.Sinc, "", figure.Score),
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
		words: "Every function with the fit's norm stays inside the band. The spikes all have the fit's L² norm, but any height. " +
			"So the L² norm cannot bound f(x).",
		formulas: []string{"f(x) = <f, K(x,·)>", "|f(x)| ≤ ‖f‖ √K(x,x)"},
		gloss:    "f: the fit without its intercept.",
		try:      "Raise γ (→) and the band narrows.",
		readings: []figure.Reading{
			atReading(on), reading("|f(x₀)|", part.Value, "", figure.Fit), reading("bound", part.Bound, "", figure.Plain),
			reading("tallest spike", part.Spikes[len(part.Spikes)-1].Y[1]-part.Level, "", figure.Warning),
		},
	}
}

// normPath returns ‖f‖ along the path.
func normPath(s State) curve {
	return curve{X: s.Path.Gammas(), Y: mapped(s.Scores.Steps, func(step fit.Step) float64 { return step.Norm })}
}
