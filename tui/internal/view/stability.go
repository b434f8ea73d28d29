package view

import (
	"math"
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
		side:     with(dataChart(on), pseudoLine(part.Pseudo), fitLine(on)),
		words:    "The fit does tend to the pseudosolution f⁺, but only once γ is below the least eigenvalue. If that is tiny, f⁺ is mostly noise.",
		formulas: []string{"‖f − f⁺‖² = Σ (1 − φⱼ)² aⱼ²/λⱼ", "‖f − f⁺‖ → 0 as γ → 0"},
		gloss:    "aⱼ is the data's coefficient along mode j, and φⱼ how much of it the fit keeps.",
		try:      "Hold ←, then press 0 for the limit. A narrow kernel (↓) gets there sooner.",
		readings: []figure.Reading{
			reading("‖f−f⁺‖", part.Gap, "", figure.Score), reading("‖f‖", s.Norm, "", figure.Fit),
			reading("‖f⁺‖", part.Norm, "", figure.Warning), reading("least λ", part.Least, "", figure.Plain),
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
		line("refits", figure.Pinned, figure.Thin, bundle(part.Refits)), line("fit", figure.Fit, figure.Thick, dashes(on.Fit)),
	}
	sh := sheet{
		main: []figure.Panel{c},
		side: overGamma(s, "move", logSpan(extremes(part.Moves.Y, part.Bounds.Y)),
			line("limit", figure.Score, figure.Dashed, part.Bounds), line("worst refit", figure.Pinned, figure.Thin, part.Moves)),
		words:    "Each refit has fresh noise added to the responses. γ keeps the fan shut: it limits how far the fit can move in the kernel's norm.",
		formulas: []string{"move ≤ noise/(2√γ)"},
		gloss:    "A move is the norm of a refit less the fit. The limit holds for any noise of that size.",
		try:      "Hold ← and the fan opens, first at the ends and in the gaps. Press 0 for f⁺.",
		readings: []figure.Reading{
			reading("noise", part.Delta, "added", figure.Plain), reading("moved", part.Move, "at most", figure.Pinned),
			reading("limit", part.Bound, "now", figure.Score), reading("", part.PseudoBound, "if γ = 0", figure.Warning),
		},
	}
	if on.Filter != (solver.Filter{}) || s.Gamma == 0 {
		sh.formulas = []string{"move ≤ noise × max φⱼ/√λⱼ"}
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
	const near = 1 // per cent
	part, on := s.Units()
	if part.Objectives == nil {
		return sheet{absent: on.Absent}
	}
	none, n := part.Objectives[0], len(part.Objectives)-1
	x := figure.Axis{Label: "units", Min: -0.5, Max: float64(n) + 0.5}
	y := figure.Axis{Min: 0.005, Max: 2e4, Scale: figure.Log}
	// The bars stand on the minimum, so none can seem to pass it.
	far, within, enough := make([]float64, n+1), make([]float64, n+1), -1
	for i, objective := range slices.Backward(part.Objectives) {
		excess := 100 * (objective - part.Minimum) / max(part.Minimum, 1e-16*none, 1e-300)
		far[i], within[i] = min(excess, y.Max), math.NaN()
		if excess <= near {
			far[i], within[i], enough = math.NaN(), max(excess, 1.5*y.Min), i
		}
	}
	needs := figure.Reading{Label: "needs", Value: text.Count(enough), Remark: "units", Role: figure.Truth}
	if enough < 0 {
		needs.Value = "over " + text.Count(n)
	}
	return sheet{
		main: []figure.Panel{with(figure.Chart{Title: "% above the minimum", X: x, Y: y},
			figure.Bars{Key: figure.Key{Role: figure.Fit}, Step: 1, Heights: far},
			figure.Bars{Key: figure.Key{Label: "within 1%", Role: figure.Truth}, Step: 1, Heights: within})},
		side: with(figure.Chart{Title: "objective", X: x, Y: figure.Span(0, none, 0.04)},
			line("minimum", figure.Truth, figure.Dashed, across(x, part.Minimum)),
			line("n units", figure.Fit, figure.Thin, curve{X: mapped(counting(n+1), func(i float64) float64 { return i - 1 }), Y: part.Objectives})),
		words:    "Tikhonov's fit has a unit on every row, but a few, each chosen to help the most, come close. Compare their number with its df.",
		formulas: []string{"objective = MSE + γ‖f‖²"},
		gloss:    "A unit is a weighted copy of K. The minimum is over all functions, and is Tikhonov's fit.",
		try:      "Lower γ or the width, and it takes more units.",
		readings: []figure.Reading{
			needs, {Remark: "to get to 1%"}, reading("df", s.DF, "", figure.Plain), reading("minimum", part.Minimum, "", figure.Truth),
			{Label: "uses", Value: text.Count(part.Rows), Remark: "rows"},
		},
	}
}
