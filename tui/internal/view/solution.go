package view

import (
	"math"
	"slices"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the fit view of an inverse problem.

// solutionPage draws the unknown function beside the data and its fit.
func solutionPage(s State, solution fit.Solution) figure.Page {
	page := figure.Page{
		Main: []figure.Panel{solutionChart(s, solution), observedChart(s)}, Readout: solutionReadout(s, solution), KeepsMain: true,
		Hint: "Hold ←: f sharpens, then turns to noise, yet its fit to the data hardly changes.",
	}
	if solution.Bounded {
		page.Hint = "f is constrained to be 0 or more. Its band, df and LOO are estimates."
	}
	if shrinkage, ok := shrinkageChart(s); ok {
		page.Strip = append(page.Strip, shrinkage)
	}
	if solution.Truth != nil {
		page.Strip = append(page.Strip, trueErrorChart(s))
	}
	page.Strip = append(page.Strip, errorChart(s))
	return page
}

// observedChart draws the data over its fit. At almost any γ that fit runs through the rows, so it is thin, and has no truth beside it.
func observedChart(s State) figure.Chart {
	c := curveChart(s, pictureOf(s.Snapshot))
	var lines, rows []figure.Layer
	for _, layer := range c.Layers {
		switch layer := layer.(type) {
		case figure.Points:
			rows = append(rows, layer)
		case figure.Line:
			if layer.Role != figure.Truth {
				layer.Stroke = figure.Thin
				lines = append(lines, layer)
			}
		default:
			lines = append(lines, layer)
		}
	}
	c.Layers = slices.Concat(lines, rows)
	return c
}

// blankSolution returns the axes of the unknown function, with room for it to sharpen and to ring.
func blankSolution(title string, u *analysis.Unknown) figure.Chart {
	return figure.Chart{Title: title, X: inputAxis(u.Along), Y: figure.Span(u.Range.Min, u.Range.Max, 0.2)}
}

func solutionChart(s State, solution fit.Solution) figure.Chart {
	c := blankSolution("solution f", s.Viewport.Unknown)
	if s.Settings.Band != model.NoBand && solution.SD != nil {
		b := figure.Band{Key: figure.Key{Label: "95%", Role: figure.Spread}, X: solution.T}
		if s.Method != fit.Usual(solver.Filter{}) {
			b.Label = "95% est."
		}
		b.Low, b.High = solution.Band()
		c = with(c, b)
	}
	if solution.Truth != nil {
		c = with(c, truthLine(solution.T, solution.Truth))
	}
	if s.Pinned != nil {
		if pinned, ok := s.Pinned.Solution(); ok {
			c = with(c, figure.Line{Key: pinnedKey(), X: pinned.T, Y: pinned.Value})
		}
	}
	return with(c, line("f", figure.Fit, figure.Thick, curve{X: solution.T, Y: solution.Value}))
}

// solutionReadout leads with the error of the solution, where that is known. R² is left out, since it is near 1 even for a useless one.
func solutionReadout(s State, solution fit.Solution) []figure.Reading {
	readings := append(dials(s), sizeReading(s))
	if solution.Bounded {
		readings[len(readings)-1].Remark = "est."
	}
	if solution.Truth != nil {
		readings = append(readings,
			figure.Reading{Label: "error", Value: relativeError(solution.Error()), Remark: "of f", Role: figure.Truth},
			figure.Reading{Value: relativeError(s.TrueErrors().Least), Remark: "at best γ", Role: figure.Muted})
	}
	readings = slices.Concat(readings, errorReadings(s, s.Traits.Measures[0]), pinReadings(s))
	return append(readings, figure.Reading{Label: "‖f‖", Value: text.Number(s.Norm)})
}

// relativeError writes a share, or a multiple once that is easier to read.
func relativeError(share float64) string {
	if share >= 10 {
		return text.Short(fit.Round(share, 2)) + "×"
	}
	return text.Percent(share)
}

// trueErrorChart draws the solution's distance from the truth along the path. Under an iteration that is along its steps.
func trueErrorChart(s State) figure.Chart {
	errors := s.TrueErrors()
	c := overGamma(s, "true error, %", logSpan(50*min(errors.Least, 0.5), 300))
	at := func(gamma float64) float64 { return gamma }
	if most, iterates := s.Iterations(s.Path.Gammas()[0]); iterates {
		at = func(gamma float64) float64 {
			steps, _ := s.Iterations(gamma)
			return min(steps, most)
		}
		c.X, c.Target = figure.Axis{Label: "steps", Min: 1, Max: most, Scale: figure.Log}, figure.NoTarget
		c.Layers = []figure.Layer{pointer(figure.Fit, at(s.Gamma))}
	}
	if math.IsNaN(errors.Least) {
		return c
	}
	return with(c, line("", figure.Truth, figure.Thin, scaled(curve{X: mapped(errors.X, at), Y: errors.Y}, 100)),
		figure.Mark{Key: figure.Key{Label: "best", Role: figure.Truth}, X: at(errors.Best.Gamma), Y: 100 * errors.Least, Glyph: '▲'})
}

// solutionCharts returns what the path view adds for an inverse problem: any true error, and the solution itself.
func solutionCharts(s State) (charts []figure.Panel) {
	solution, inverse := s.Solution()
	if solution.Truth != nil {
		charts = append(charts, trueErrorChart(s))
	}
	if inverse {
		charts = append(charts, solutionChart(s, solution))
	}
	return charts
}

// stepReadings gives the number of steps that γ stands for, under a filter that iterates.
func stepReadings(s State) []figure.Reading {
	steps, iterates := s.Iterations(s.Gamma)
	switch {
	case !iterates:
		return nil
	case steps < 1e6:
		return []figure.Reading{{Label: "steps", Value: text.Count(int(steps)), Role: figure.Fit}}
	default:
		return []figure.Reading{{Label: "steps", Value: text.Exponent(steps, 2), Role: figure.Fit}}
	}
}

// operatorPhrase names an inverse problem in the heading.
func operatorPhrase(s State) string {
	phrase := "through " + text.Abridge(s.Data.Forward.Operator().String(), 20)
	if s.Method == fit.Nonnegative() {
		phrase += ", f ≥ 0"
	}
	return phrase
}
