package view

import (
	"math"

	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
)

// predictionChart sets what the fit would predict for each row, had it not seen it, against what was observed.
func predictionChart(s State) figure.Chart {
	response, p := s.Data.Response, s.Details()
	axis := responseAxis(response, analysis.Range{Min: response.Min, Max: response.Max})
	if response.TwoValued {
		if s.Link != fit.Direct { // a probability stays between the classes
			axis.Min, axis.Max = response.Min, response.Max
		}
		return classChart(s.Traits.LeftOut(), response, p, axis)
	}
	c := figure.Chart{Title: s.Traits.LeftOut() + " prediction", X: axis, Y: axis, Target: figure.Row}
	c.X.Label, c.Y.Label = "observed", ""
	diagonal := []float64{axis.Min, axis.Max}
	c.Layers = []figure.Layer{
		figure.Points{Key: figure.Key{Label: sampleLabel(p), Role: figure.Data}, X: p.Data.Response.Values, Y: p.Predicted},
		figure.Line{Key: figure.Key{Label: "perfect", Role: figure.Score}, X: diagonal, Y: diagonal},
	}
	return c
}

func sampleLabel(p *fit.Details) string {
	if p.Whole {
		return ""
	}
	return "a sample"
}

// classChart draws the share of each class that is predicted on the wrong side
// of a threshold, for every threshold. The two meet low if the classes part well.
func classChart(leftOut string, response data.Variable, p *fit.Details, axis figure.Axis) figure.Chart {
	const bins = 80
	axis.Label, axis.Names = "threshold", nil
	var counts [2][bins + 2]float64 // with a bin for all that is off either end
	var totals [2]float64
	for i, predicted := range p.Predicted {
		class := 0
		if p.Data.Response.Values[i] == response.Max {
			class = 1
		}
		if !math.IsNaN(predicted) {
			counts[class][int(min(max(axis.Position(predicted)*bins+1, 0), bins+1))]++
			totals[class]++
		}
	}

	c := figure.Chart{Title: "% wrong by " + leftOut, X: axis, Y: figure.Axis{Max: 100}}
	c.Layers = []figure.Layer{figure.Cursor{Key: figure.Key{Role: figure.Muted}, X: response.Threshold()}}
	for class, key := range classKeys(response) {
		line, below := figure.Line{Key: key, Stroke: []figure.Stroke{figure.Thick, figure.Thin}[class]}, 0.0
		for bin, count := range counts[class][:bins+1] {
			below += count
			wrong := below / totals[class]
			if class == 0 {
				wrong = 1 - wrong
			}
			line.X, line.Y = append(line.X, axis.Value(float64(bin)/bins)), append(line.Y, 100*wrong)
		}
		c.Layers = append(c.Layers, line)
	}
	return c
}
