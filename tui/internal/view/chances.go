package view

import (
	"strconv"

	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws how good the probabilities of classes are, on rows that are left out.

// chanceCharts returns the ROC curve and the calibration of two classes, or nothing.
func chanceCharts(s State) []figure.Panel {
	c := s.Details().Chances
	if c == nil || c.TruePositives == nil {
		return nil
	}
	square := func(title, across, up, diagonal string, layers ...figure.Layer) figure.Chart {
		ends := []float64{0, 1}
		chart := figure.Chart{Title: title, X: figure.Span(0, 1, 0.02), Y: figure.Span(0, 1, 0.02), Square: true}
		chart.X.Label, chart.Y.Label = across, up
		return with(with(chart, figure.Line{Key: figure.Key{Label: diagonal, Role: figure.Baseline}, X: ends, Y: ends, Stroke: figure.Dotted}), layers...)
	}
	key := figure.Key{Role: figure.Fit}
	return []figure.Panel{
		square("ROC curve", "false positive rate", "true positive rate", "chance", figure.Line{Key: key, X: c.FalsePositives, Y: c.TruePositives, Stroke: figure.Thick}),
		square("observed frequency", "predicted", "observed frequency", "perfect",
			figure.Line{Key: key, X: c.Predicted, Y: c.Observed}, figure.Points{Key: figure.Key{Role: figure.Data}, X: c.Predicted, Y: c.Observed}),
	}
}

// chanceReadings returns the log loss, the AUC of two classes, and the error of always guessing the largest class.
func chanceReadings(s State) (readings []figure.Reading) {
	d := s.Details()
	if d.Chances == nil {
		return nil
	}
	readings = []figure.Reading{
		{Value: text.Percent(fit.BaselineErrorRate(d.Data)), Remark: "baseline", Role: figure.Muted},
		{Label: "loss", Value: text.Number(d.Chances.LogLoss), Remark: "(log) " + s.Traits.Validation},
	}
	if d.Chances.TruePositives != nil {
		readings = append(readings, figure.Reading{Label: "AUC", Value: strconv.FormatFloat(d.Chances.AUC, 'f', 3, 64)})
	}
	return readings
}
