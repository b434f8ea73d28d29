package view

import (
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func populationSheet(s State) sheet {
	part, on := s.Population()
	if part.Errors.X == nil {
		return sheet{absent: on.Absent, try: trySynthetic}
	}
	flat := last(part.Errors.Y)
	errors := overGamma(s, "error²", logSpan(max(part.Noise/1.5, flat/1e6), 1.5*flat),
		line("fit", figure.Fit, figure.Thin, part.FitErrors), line("endless rows", figure.Pinned, figure.Thick, part.Errors))
	if part.Noise > 0 {
		errors = over("noise", across(errors.X, part.Noise), errors)
	}
	shapes := dataChart(on)
	shapes.Layers = []figure.Layer{line("endless", figure.Pinned, figure.Thick, part.Solution)}

	sh := sheet{
		words:    "With endless rows there is nothing to overfit, so the error falls as γ does. Its floor is that of the truth's projection on the kernel's space.",
		formulas: []string{"f(x) = mean of Kγ(x,y) truth(y)", "floor = noise + (truth − projection)²"},
		gloss:    "Both are means over the law of the inputs, whose operator gives Kγ.",
		try:      "Press K and pick poly(3): too few modes lift the floor off the noise.",
		readings: []figure.Reading{
			caption("error²", "on a new row"), reading("endless", part.Error, "", figure.Pinned), reading("fit", part.FitError, "", figure.Fit),
			reading("floor", part.Floor, "", figure.Plain), reading("noise", part.Noise, "", figure.Baseline),
		},
	}
	if part.Rank > 0 {
		sh.words = "The kernel is degenerate: its space has few modes. Even with endless rows the error stops at that of the truth's projection on them, whatever γ."
		sh.try = "Press k and pick gaussian, whose modes do not end."
		sh.readings = append(sh.readings, figure.Reading{Label: "modes", Value: text.Count(part.Rank), Remark: "in all"})
		shapes = with(shapes, line("projection", figure.Score, figure.Thin, dashes(part.Projection)))
	}
	sh.main, sh.side = []figure.Panel{errors}, over("truth", on.Truth, shapes)
	return sh
}
