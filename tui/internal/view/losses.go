package view

import (
	"gonum.org/v1/gonum/floats"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func lossesSheet(s State) sheet {
	part, on := s.Losses()
	if part.Square.Shape.X == nil {
		return sheet{absent: on.Absent}
	}
	c := figure.Chart{Title: "loss", X: figure.Axis{Label: "margin v·f", Min: part.Square.Shape.X[0], Max: last(part.Square.Shape.X)}, Y: figure.Axis{Min: -0.1, Max: 3}}
	sh := sheet{
		absent:   on.Absent,
		words:    "The zero-one loss counts mistakes, but is hard to minimize. The other three are convex substitutes.",
		formulas: []string{"square: (1 − z)²", "hinge: max(1 − z, 0)", "logistic: log(1 + exp(−z))"},
		gloss:    "z = v·f(x): the margin, for v = ±1.\nIt is negative for a mistake.",
		try:      "Press d and pick moons to see the margins of a fit.",
	}
	if part.Margins != nil {
		c = with(c, marginBand(part.Margins, c.X, 0.8*c.Y.Max))
		sh.words += " Only the square loss rises again for margins above 1. The shade is a histogram of this fit's margins."
		sh.try, sh.readings = "Lower γ (←) and the square loss pulls the margins towards 1.", []figure.Reading{caption("mean", "on "+text.Count(len(part.Margins))+" rows")}
	}
	means := overGamma(s, "mean loss", figure.Span(0, 1, 0.05))
	draw := func(name string, role figure.Role, stroke figure.Stroke, shape, along curve, mean float64) {
		c, means = with(c, line(name, role, stroke, shape)), with(means, line("", role, stroke, along))
		if part.Margins != nil {
			sh.side, sh.readings = means, append(sh.readings, reading("", mean, name, role))
		}
	}
	draw("logistic", figure.Pinned, figure.Dotted, part.Logistic.Shape, part.Logistic.Means, part.Logistic.Mean)
	draw("zero-one", figure.Warning, figure.Thin, part.Mistake.Shape, part.Mistake.Means, part.Mistake.Mean)
	draw("hinge", figure.Truth, figure.Dashed, part.Hinge.Shape, part.Hinge.Means, part.Hinge.Mean)
	draw("square", figure.Fit, figure.Thick, part.Square.Shape, part.Square.Means, part.Square.Mean)
	sh.main = []figure.Panel{c}
	return sh
}

// marginBand returns a histogram over an axis, whose tallest bin has some height.
func marginBand(margins []float64, x figure.Axis, height float64) figure.Band {
	const bins = 24
	counts := make([]float64, bins)
	for _, margin := range margins {
		if at := x.Position(margin); 0 <= at && at < 1 {
			counts[int(at*bins)]++
		}
	}
	var steps curve
	for i, count := range counts {
		top := height * count / max(floats.Max(counts), 1)
		steps.X, steps.Y = append(steps.X, x.Value(float64(i)/bins), x.Value((float64(i)+0.999)/bins)), append(steps.Y, top, top)
	}
	return underCurve(steps)
}
