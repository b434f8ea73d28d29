package view

import (
	"math"
	"slices"
	"strconv"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the pages of the kernel view on what the modes make.

func rebuiltSheet(s State) sheet {
	part, on := s.Rebuilt()
	if part.Kernel.X == nil {
		return sheet{absent: on.Absent}
	}
	peak := magnitude(part.Kernel.Y)
	c := figure.Chart{Title: "kernel", X: sectionAxis(on), Y: figure.Span(min(-peak/4, slices.Min(part.Kernel.Y)), peak, 0.08)}
	kernel := underCurve(part.Kernel)
	kernel.Label = "K(x,x₀)"
	c = with(c, kernel, line("mode 1", figure.Score, figure.Dotted, part.First), line("modes above γ", figure.Fit, figure.Thick, part.Sum))

	rank := len(part.Missing) - 1
	missing := figure.Chart{Title: "share of Σλ left out", X: modesUpTo(rank), Y: logSpan(max(part.Missing[rank-1], 1e-12)/2, 1)}
	return sheet{
		main: []figure.Panel{c},
		side: with(missing, figure.Cursor{Key: figure.Key{Label: "λ = γ", Role: figure.Fit}, X: float64(part.Modes) + 0.5},
			line("", figure.Score, figure.Thin, numbered(part.Missing[1:]))),
		words:    "A kernel is a sum over its modes. The first gives its rough shape, and the rest add detail. Raise γ (→) to drop them one by one.",
		formulas: []string{"K(x,y) = Σ λⱼ ψⱼ(x) ψⱼ(y)"},
		gloss:    "These modes are of K itself, on " + text.Count(part.Rows) + " rows, with no intercept.",
		readings: []figure.Reading{
			atReading(on), {Label: "modes", Value: text.Count(part.Modes), Remark: "of " + text.Count(rank), Role: figure.Fit},
			{Value: text.Percent(1 - part.Missing[part.Modes]), Remark: "of Σλ"},
		},
	}
}

func featuresSheet(s State) sheet {
	part, on := s.Features()
	if part.Names[0] == "" {
		return sheet{absent: on.Absent}
	}
	keys := [2]figure.Key{{Label: "inner", Role: figure.FirstClass}, {Label: "outer", Role: figure.SecondClass}}
	if part.Own {
		keys = classKeys(on.Data.Response)
	}
	feature := func(k int) string { return "mode " + strconv.Itoa(part.Modes[k]+1) }
	inputs := planeChart(part.Names[0], part.Names[1], keys, part.Inputs)
	keys[0].Label, keys[1].Label = "", ""
	mapped := planeChart(feature(0), feature(1), keys, part.Mapped)
	level := func(f float64) curve { // where the fit in these two modes is f
		y := []float64{mapped.Y.Min, mapped.Y.Max}
		at := func(y float64) float64 { return (f - part.Level - part.Slopes[1]*y) / part.Slopes[0] }
		if math.IsInf(at(y[0])+at(y[1]), 0) || part.Slopes[0] == 0 {
			return curve{}
		}
		return curve{X: []float64{at(y[0]), at(y[1])}, Y: y}
	}
	mapped.Layers = append([]figure.Layer{
		line("f = 0", figure.Plain, figure.Thin, level(0)), line("±1", figure.Muted, figure.Dotted, bundle([]curve{level(-1), level(1)})),
	}, mapped.Layers...)
	chosen := make([]float64, len(part.Coefficients))
	for _, j := range part.Modes {
		chosen[j] = part.Coefficients[j]
	}

	sh := sheet{
		absent: on.Absent,
		main:   []figure.Panel{figure.Grid{Charts: []figure.Chart{inputs, mapped}}},
		side: with(figure.Chart{Title: "coefficients", X: modesUpTo(len(chosen)), Y: figure.Axis{Max: 1.05 * max(slices.Max(chosen), 1e-300)}},
			figure.Bars{Key: figure.Key{Role: figure.Faint}, First: 1, Step: 1, Heights: part.Coefficients},
			figure.Bars{Key: figure.Key{Label: "plotted modes", Role: figure.Fit}, First: 1, Step: 1, Heights: chosen}),
		words: "Left: the rows by their inputs. Right: the same rows by the two features that best separate the classes. " +
			"There the boundary f = 0 is a straight line.",
		formulas: []string{"Φ(x) = (√λ₁ ψ₁(x), √λ₂ ψ₂(x), …)", "K(x,y) = <Φ(x), Φ(y)>", "f(x) = b + <w, Φ(x)>"},
		gloss:    "λⱼ, ψⱼ: mode j's eigenvalue and eigenfunction. The classes are ±1.",
		try:      "Raise γ (→): the fit flattens, so its lines at −1 and 1 move apart.",
		readings: []figure.Reading{
			caption("errors", "on these rows"), {Value: text.Percent(part.Wrong), Remark: "2 modes"}, {Value: text.Percent(part.WrongInAll), Remark: "all modes", Role: figure.Fit},
		},
	}
	if !part.Own {
		sh.words = "No line separates the rings (left). In two features of a Gaussian kernel of width 1, a line does (right)."
		sh.try = "Press d and pick moons to see this for the fit itself."
	}
	return sh
}

func planeChart(across, up string, keys [2]figure.Key, classes [2]curve) figure.Chart {
	xs, ys := slices.Concat(classes[0].X, classes[1].X), slices.Concat(classes[0].Y, classes[1].Y)
	c := figure.Chart{Title: up, X: figure.Span(slices.Min(xs), slices.Max(xs), 0.08), Y: figure.Span(slices.Min(ys), slices.Max(ys), 0.08)}
	c.X.Label = across
	for class, points := range classes {
		c = with(c, figure.Points{Key: keys[class], X: points.X, Y: points.Y})
	}
	return c
}
