package view

import (
	"slices"

	"regpath/solver"
	"regpath/tui/internal/figure"
)

func stabilitySheet(s State) sheet {
	part, on := s.Stability()
	if part.Refits == nil {
		return sheet{absent: on.Absent}
	}
	c := dataChart(on)
	c.Layers = []figure.Layer{
		envelope("at γ = 0", part.PseudoRefits),
		line("refits", figure.Pinned, figure.Thin, bundle(part.Refits)), line("fit", figure.Fit, figure.Thick, dashes(on.Fit)),
	}
	sh := sheet{
		main: []figure.Panel{c},
		side: overGamma(s, "‖Δf‖", logSpan(extremes(part.Moves.Y, part.Bounds.Y)),
			line("bound", figure.Score, figure.Dashed, part.Bounds), line("worst refit", figure.Pinned, figure.Thin, part.Moves)),
		words: "Each thin curve is a refit after adding new noise to the responses. A larger γ keeps the refits closer together: " +
			"it bounds how far any change in the data can move the fit.",
		formulas: []string{"‖Δf‖ ≤ δ/(2√γ)"},
		gloss:    "Δf: a refit minus the fit.\nδ: the noise's root mean square.",
		try:      "Hold ← and the refits spread out, most where the rows are sparse.",
		readings: []figure.Reading{
			reading("δ", part.Delta, "noise", figure.Plain), reading("‖Δf‖", part.Move, "worst", figure.Pinned),
			reading("bound", part.Bound, "", figure.Score), reading("", part.PseudoBound, "if γ = 0", figure.Warning),
		},
	}
	if on.Filter != (solver.Filter{}) || s.Gamma == 0 {
		sh.formulas = []string{"‖Δf‖ ≤ δ max φⱼ/√λⱼ"}
		sh.gloss += "\nφⱼ, λⱼ: filter factors, eigenvalues."
	}
	return sh
}

// envelope returns the band that holds some curves over the same points.
func envelope(label string, curves []curve) figure.Band {
	b := figure.Band{Key: figure.Key{Label: label, Role: figure.Spread}, X: curves[0].X, Low: slices.Clone(curves[0].Y), High: slices.Clone(curves[0].Y)}
	for _, c := range curves {
		for i, y := range c.Y {
			b.Low[i], b.High[i] = min(b.Low[i], y), max(b.High[i], y)
		}
	}
	return b
}
