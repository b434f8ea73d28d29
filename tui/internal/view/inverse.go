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
	back := with(dataChart(on), line("J*v", figure.Score, figure.Dashed, part.Adjoint),
		line("f⁺ = J⁺v", figure.Warning, figure.Dotted, part.Pseudo), fitLine(on))
	back.Title = "rows v → function"

	gains := figure.Chart{Title: "gain", X: modesUpTo(len(part.Exact)), Y: logSpan(part.Exact[0]/100, last(part.Exact))}
	gains = with(gains, line("J⁺", figure.Warning, figure.Dotted, numbered(part.Exact)), line("fit", figure.Fit, figure.Thick, numbered(part.Gains)))
	if len(part.Exact) == 1 {
		gains = with(gains, figure.Mark{Key: figure.Key{Role: figure.Fit}, X: 1, Y: part.Gains[0], Glyph: '●'})
	}

	sh := sheet{
		main: []figure.Panel{back, gains},
		words: "Learning is an inverse problem. Sampling, J, makes rows of a function. The exact way back, J⁺, blows up noise, " +
			"and the adjoint J* only blurs. γ trades misfit for a bounded gain.",
		formulas: []string{"Jf = (f(u₁), …, f(uₘ)); solve Jf = v", "J*w = mean of wᵢ K(x,uᵢ); JJ* = K/m", "fit = J*w, where (JJ* + γ)w = v"},
		gloss:    "Gain: ‖f‖ per unit of v." + centred(s),
		try:      "Hold ← and the fit nears J⁺v, as its gain on the noise grows. Press 0 for f⁺.",
		readings: []figure.Reading{
			reading("misfit", math.Sqrt(s.TrainMSE), "RMSE", figure.Plain), reading("‖f‖", s.Norm, "", figure.Fit),
			caption("gain", "at its most"), reading("", magnitude(part.Gains), "fit", figure.Fit), reading("", last(part.Exact), "J⁺", figure.Warning),
		},
	}
	if on.Filter != (solver.Filter{}) {
		sh.formulas[2] = "fit = J⁺ φ(JJ*) v, for the filter φ"
	}
	if samples := part.Samples; samples.X != nil {
		forward := dataChart(on)
		stems := make([]curve, len(samples.X))
		for i, x := range samples.X {
			stems[i] = curve{X: []float64{x, x}, Y: []float64{forward.Y.Min, samples.Y[i]}}
		}
		forward.Title, forward.Layers = "function → rows", []figure.Layer{
			line("", figure.Faint, figure.Thin, bundle(stems)), line("f", figure.Fit, figure.Thin, on.Fit),
			figure.Points{Key: figure.Key{Label: "some of Jf", Role: figure.Score}, X: samples.X, Y: samples.Y},
		}
		sh.side = forward
	}
	return sh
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
		words:    "Add to the fit any g that is 0 at every row: the error stays, and only the norm grows. So the best f has no such part, and is a sum of units at the rows.",
		formulas: []string{"g(uᵢ) = 0 for every row", "‖f + g‖² = ‖f‖² + ‖g‖²"},
		gloss:    "This is the representer theorem. It also makes f⁺ the least of all the interpolants.",
		try:      "Press 0: all three curves pass through the rows, and f⁺ has the least norm.",
		readings: []figure.Reading{
			reading("‖f‖", part.Norm, "", figure.Fit), reading("‖g‖", part.VanishingNorm, "", figure.Plain),
			reading("‖f ± g‖", math.Hypot(part.Norm, part.VanishingNorm), "", figure.Pinned),
			reading("RMSE", math.Sqrt(part.Error), "", figure.Plain), {Remark: "for all three"},
		},
	}
}
