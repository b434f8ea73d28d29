package view

import (
	"slices"

	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the pages of the theory view that need no truth.

func limitSheet(s State) sheet {
	part, on := s.Limit()
	if part.Gaps.X == nil {
		return sheet{absent: on.Absent}
	}
	lo, _ := extremes(part.Gaps.Y, part.Norms.Y)
	c := figure.Chart{
		Title: "norms", Target: figure.Gamma, Y: logSpan(max(lo, 1e-14*part.Norm), 3*part.Norm),
		X: figure.Axis{Label: "γ", Min: part.Gaps.X[0], Max: last(part.Gaps.X), Scale: figure.Log},
	}
	return sheet{
		main: []figure.Panel{with(c,
			figure.Cursor{Key: figure.Key{Label: "least λ", Role: figure.Faint}, X: part.Least},
			figure.Cursor{Key: figure.Key{Role: figure.Fit}, X: min(max(s.Gamma, c.X.Min), c.X.Max)},
			line("‖f‖", figure.Fit, figure.Thin, part.Norms),
			line("‖f − f⁺‖", figure.Score, figure.Thick, part.Gaps))},
		side:    with(dataChart(on), pseudoLine(part.Pseudo), fitLine(on)),
		words:   "The fit does tend to the pseudosolution f⁺, but only once γ is below the least eigenvalue. If that is tiny, f⁺ is mostly noise.",
		formula: "‖f − f⁺‖ → 0 as γ → 0",
		try:     "Hold ←, then press 0 for the limit. A narrow kernel (↓) gets there sooner.",
		readings: []figure.Reading{
			reading("gap", part.Gap, "from f⁺", figure.Score), reading("‖f‖", s.Norm, "", figure.Fit),
			reading("‖f⁺‖", part.Norm, "", figure.Warning), reading("λ", part.Least, "least", figure.Plain),
		},
	}
}

func stabilitySheet(s State) sheet {
	part, on := s.Stability()
	if part.Refits == nil {
		return sheet{absent: on.Absent}
	}
	c := dataChart(on)
	c.Layers = []figure.Layer{
		envelope("refits at γ = 0", part.PseudoRefits),
		line("refits", figure.Pinned, figure.Thin, bundle(part.Refits)), line("fit", figure.Fit, figure.Thin, on.Fit),
	}
	sh := sheet{
		main: []figure.Panel{c},
		side: overGamma(s, "move", logSpan(extremes(part.Moves.Y, part.Bounds.Y)),
			line("bound", figure.Score, figure.Dashed, part.Bounds), line("worst refit", figure.Pinned, figure.Thin, part.Moves)),
		words:   "Each refit has fresh noise added to the responses. γ keeps the fan shut: it limits how far the fit can move in the kernel's norm.",
		formula: "move ≤ noise/(2√γ)",
		try:     "Hold ← and the fan opens, first at the ends and in the gaps. Press 0 for f⁺.",
		readings: []figure.Reading{
			reading("noise", part.Delta, "added", figure.Plain), reading("move", part.Move, "worst", figure.Pinned),
			reading("bound", part.Bound, "", figure.Score), reading("", part.PseudoBound, "f⁺", figure.Warning),
		},
	}
	if s.Path.Spectrum.Filter != (solver.Filter{}) || s.Gamma == 0 {
		sh.formula = "move ≤ noise × max φⱼ/√λⱼ"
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

func unitsSheet(s State) sheet {
	const near = 0.01
	part, on := s.Units()
	if part.Objectives == nil {
		return sheet{absent: on.Absent}
	}
	none, n := part.Objectives[0], len(part.Objectives)-1
	units := mapped(counting(n+1), func(i float64) float64 { return i - 1 })
	x := figure.Axis{Label: "units", Min: -0.5, Max: float64(n) + 0.5}
	excess := mapped(part.Objectives, func(objective float64) float64 { return max(objective-part.Minimum, 1e-16*none) })

	enough := figure.Reading{Label: "units", Value: "over " + text.Count(n), Remark: "for 1%", Role: figure.Score}
	c := figure.Chart{Title: "objective", X: x, Y: figure.Axis{Max: 1.04 * none}}
	if !(none > 0) {
		c.Y.Max = 1
	}
	c = with(c, figure.Bars{Key: figure.Key{Label: "n units", Role: figure.Fit}, Step: 1, Heights: part.Objectives},
		line("minimum over all", figure.Truth, figure.Thin, across(x, part.Minimum)))
	if i := slices.IndexFunc(excess, func(e float64) bool { return e <= near*part.Minimum }); i >= 0 {
		enough.Value = text.Count(i)
		c = with(c, figure.Mark{Key: figure.Key{Label: "within 1%", Role: figure.Score}, X: float64(i), Y: min(part.Objectives[i]+none/10, none), Glyph: '▼'})
	}
	return sheet{
		main: []figure.Panel{c},
		side: with(figure.Chart{Title: "above the minimum", X: x, Y: logSpan(1e-8*none, none)},
			line("", figure.Fit, figure.Thin, curve{X: units, Y: excess})),
		words:   "Tikhonov's fit has a unit on every row, but a few, each chosen to help the most, come close. Compare their number with its df.",
		formula: "objective = MSE + γ‖f‖²",
		try:     "Lower γ or the width, and it takes more units.",
		readings: []figure.Reading{
			enough, reading("df", s.DF, "", figure.Plain), reading("least", part.Minimum, "", figure.Truth),
			{Label: "rows", Value: text.Count(part.Rows), Remark: "of " + text.Count(on.Data.Rows())},
		},
	}
}
