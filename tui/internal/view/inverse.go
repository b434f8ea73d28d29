package view

import (
	"cmp"
	"math"
	"slices"

	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the pages of the theory view on what is solved, and which solution is taken.

func inverseSheet(s State) sheet {
	part, on := s.Inverse()
	if part.Exact == nil {
		return sheet{absent: on.Absent}
	}
	c := with(over("truth", on.Truth, dataChart(on)), line("J*v", figure.Score, figure.Dashed, part.Adjoint),
		line("f⁺", figure.Warning, figure.Dotted, part.Pseudo), fitLine(on))

	gains := figure.Chart{Title: "gain φ/√λ", X: modesUpTo(len(part.Exact)), Y: logSpan(part.Exact[0]/100, last(part.Exact))}
	gains = with(gains, line("f⁺", figure.Warning, figure.Dotted, numbered(part.Exact)), line("fit", figure.Fit, figure.Thick, numbered(part.Gains)))
	if len(part.Exact) == 1 {
		gains = with(gains, figure.Mark{Key: figure.Key{Role: figure.Fit}, X: 1, Y: part.Gains[0], Glyph: '●'})
	}

	sh := sheet{
		main: []figure.Panel{c}, side: gains,
		words: "The data are noisy values of a function, and fitting must recover the function. The least-squares solution f⁺ " +
			"magnifies the noise. The adjoint J*v only blurs the data. γ trades some training error for stability.",
		formulas: []string{"Jf = (f(u₁), …, f(uₘ)) ≈ v", "f⁺ = J⁺v,  f = J*(JJ* + γI)⁻¹v", "J*v = Σ vᵢ K(·,uᵢ)/m,  JJ* = K/m"},
		gloss:    "uᵢ, vᵢ: the m inputs and responses.\nJ⁺: the pseudoinverse." + centred(s),
		try:      "Hold ← and the fit f approaches f⁺. Press 0 for f⁺ itself.",
		readings: []figure.Reading{reading("train", math.Sqrt(s.TrainMSE), "RMSE", figure.Plain)},
	}
	if on.Filter != (solver.Filter{}) {
		sh.formulas[1] = "f⁺ = J⁺v,  f = J⁺φ(JJ*)v,  φ: filter"
	}
	if !math.IsNaN(part.FitError) {
		sh.readings = append(sh.readings,
			reading("vs truth", part.FitError, "fit", figure.Fit), reading("", part.PseudoError, "f⁺", figure.Warning))
	}
	return sh
}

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
			pointer(figure.Fit, min(max(s.Gamma, c.X.Min), c.X.Max)),
			line("‖f‖", figure.Fit, figure.Thin, part.Norms),
			line("‖f − f⁺‖", figure.Score, figure.Thick, part.Gaps))},
		words:    "The fit reaches f⁺ only once γ is below the least eigenvalue, " + rounded(part.Least) + ". If that is tiny, f⁺ magnifies the noise hugely.",
		formulas: []string{"‖f − f⁺‖² = Σ (1 − φⱼ)² aⱼ²/λⱼ"},
		gloss:    "aⱼ, φⱼ, λⱼ: mode j's coefficient, filter factor and eigenvalue.",
		readings: []figure.Reading{
			reading("‖f−f⁺‖", part.Gap, "", figure.Score), reading("‖f‖", s.Norm, "", figure.Fit),
			reading("‖f⁺‖", part.Norm, "", figure.Warning),
		},
	}
}

func representerSheet(s State) sheet {
	part, on := s.Representer()
	if part.Fit.X == nil {
		return sheet{absent: on.Absent}
	}
	plus := func(t float64) curve {
		c := curve{X: part.Fit.X, Y: slices.Clone(part.Fit.Y)}
		for i, g := range part.Vanishing.Y {
			c.Y[i] += t * g
		}
		return c
	}
	c, rows := dataChart(on), figure.Points{Key: figure.Key{Role: figure.Data}, X: part.Rows.X, Y: part.Rows.Y}
	c.Y = dress(figure.Span(on.Response.Min, on.Response.Max, 0.15), on.Data.Response)
	c.Title, c.Layers = "on "+text.Count(len(rows.X))+" of the rows", []figure.Layer{
		line("f + g", figure.Pinned, figure.Thin, plus(1)), line("f − g", figure.Score, figure.Dotted, plus(-1)),
		line("fit f", figure.Fit, figure.Thick, part.Fit), rows,
	}
	reach := cmp.Or(magnitude(part.Vanishing.Y), 1)
	return sheet{
		main: []figure.Panel{c},
		side: with(figure.Chart{Title: "g", X: sectionAxis(on), Y: figure.Span(-reach, reach, 0.1)}, underCurve(part.Vanishing),
			line("", figure.Pinned, figure.Thin, part.Vanishing),
			figure.Points{Key: figure.Key{Label: "0 at each row", Role: figure.Data}, X: rows.X, Y: make([]float64, len(rows.X))}),
		words: "Add to the fit any function g that is 0 at every row. The training error stays the same, and the norm grows. " +
			"So the best fit has no such part: it is a sum of kernels centred on the rows.",
		formulas: []string{"f(x) = Σ cᵢ K(x,uᵢ),  g(uᵢ) = 0", "<f,g> = Σ cᵢ g(uᵢ) = 0", "‖f ± g‖² = ‖f‖² + ‖g‖²"},
		gloss:    "uᵢ, cᵢ: row i's input and weight.",
		try:      "Press 0: all three curves pass through the rows, and f has the least norm.",
		readings: []figure.Reading{
			reading("‖f‖", part.Norm, "", figure.Fit), reading("‖g‖", part.VanishingNorm, "", figure.Plain),
			reading("‖f ± g‖", math.Hypot(part.Norm, part.VanishingNorm), "", figure.Pinned),
			reading("RMSE", math.Sqrt(part.Error), "each", figure.Plain),
		},
	}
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
	needs := figure.Reading{Label: "units", Value: text.Count(enough), Remark: "for a 1% excess", Role: figure.Truth}
	if enough < 0 {
		needs.Value = "over " + text.Count(n)
	}
	return sheet{
		main: []figure.Panel{with(figure.Chart{Title: "% above the minimum", X: x, Y: y},
			figure.Bars{Key: figure.Key{Role: figure.Fit}, Step: 1, Heights: far},
			figure.Bars{Key: figure.Key{Label: "within 1%", Role: figure.Truth}, Step: 1, Heights: within})},
		words: "A unit is one term cᵢK(x,uᵢ). Tikhonov's fit has one for each row. Adding them greedily, the most useful first, " +
			"often comes close to its objective with about df units.",
		formulas: []string{"Σ (f(uᵢ) − vᵢ)²/m + γ‖f‖² ≥ " + rounded(part.Minimum)},
		gloss:    "That is the objective, on m = " + text.Count(part.Rows) + " rows.",
		try:      "A smaller γ or width takes more units.",
		readings: []figure.Reading{needs, reading("df", s.DF, "", figure.Plain)},
	}
}
