package view

import (
	"gonum.org/v1/gonum/floats"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func rowsSheet(s State) sheet {
	part, on := s.LearningCurves()
	if part.Test.X == nil {
		return sheet{absent: on.Absent}
	}
	x := figure.Axis{Label: "rows", Min: part.Test.X[0], Max: last(part.Test.X), Scale: figure.Log}
	unregularized := line("test at γ = 0", figure.Warning, figure.Dotted, part.Unregularized)
	peak := floats.MaxIdx(part.Unregularized.Y)
	lo, hi := extremes(part.Unregularized.Y)
	// The first chart's axis does not depend on γ. It leaves the top of a tall peak to the second.
	variance := on.Data.Response.Variance
	foot := max(min(lo, s.Scores.Pick.LOOMSE)/10, variance/1e8)
	curves := figure.Chart{Title: "MSE", X: x, Y: logSpan(foot, max(min(hi, 100*variance), 3*variance))}
	whole := figure.Chart{Title: "MSE", X: x, Y: logSpan(lo, hi)}
	readings := []figure.Reading{
		caption("MSE", "at "+text.Count(int(x.Max))+" rows"), reading("", last(part.Test.Y), "test", figure.Fit),
		reading("", last(part.Train.Y), "train", figure.Score), reading("", last(part.Unregularized.Y), "γ = 0", figure.Warning),
		caption("worst", "at "+text.Count(int(part.Test.X[peak]))+" rows"), reading("", hi, "γ = 0", figure.Warning),
	}
	gloss := "fₘ: the fit to m random rows.\ntrain: on those m. test: on n others.\nEach curve is a median over subsets."
	try := "For a clear peak: regpath friedman --kernel linear --view theory --page rows"
	if p := float64(part.Parameters); x.Min <= p && p <= x.Max {
		threshold := figure.Cursor{Key: figure.Key{Label: "m = p", Role: figure.Faint}, X: p}
		curves, whole = with(curves, threshold), with(whole, threshold)
		readings = append(readings, figure.Reading{Label: "p", Value: text.Count(part.Parameters)})
		gloss += "\np: the number of parameters."
		try = "Hold ← and the test error approaches the curve for γ = 0."
	}
	return sheet{
		main: []figure.Panel{with(curves, unregularized, line("test", figure.Fit, figure.Thick, part.Test),
			line("train", figure.Score, figure.Dashed, part.Train))},
		side: with(whole, unregularized),
		words: "With more rows, the test error and the training error converge. At γ = 0 the test error can peak " +
			"where the fit only just interpolates, and then fall again. This is double descent. A large enough γ removes the peak.",
		formulas: []string{"MSE = Σ (fₘ(uᵢ) − vᵢ)²/n"},
		gloss:    gloss,
		try:      try,
		readings: readings,
	}
}
